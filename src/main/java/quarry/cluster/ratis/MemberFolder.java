package quarry.cluster.ratis;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.function.Function;
import java.util.zip.CRC32C;
import quarry.cluster.ClusterException;
import quarry.message.BrokerException;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;
import quarry.store.rocks.FileTrees;
import quarry.store.rocks.MemberStore;
import quarry.store.rocks.Restore;

/** What a member keeps in its data folder beside the store. A backup has none of it. */
final class MemberFolder {
    private static final String RAFT = "raft";

    /** Left by a node that met damage while it ran, for its next start. */
    private static final String DAMAGED = "damaged";

    final Path path;

    private final Path raft;

    MemberFolder(Path path) {
        this.path = path;
        this.raft = path.resolve(RAFT);
    }

    LogFiles logOf(int group) {
        return new LogFiles(raft.resolve("group-" + group), group);
    }

    /** The id is made at the first start, so that the node is the same one until its cluster has formed. */
    MemberId ownId(String nameIfNew) throws IOException {
        Optional<MemberId> known = read("member", fields -> MemberId.parse(fields.readText()));
        boolean belongs = Files.exists(raft.resolve("roster"));
        if (known.isPresent() && (belongs || known.get().name().equals(nameIfNew))) {
            return known.get();
        }
        if (belongs) {
            throw new DamageException(raft.resolve("member") + " is missing");
        }
        // The logs hold messages and password hashes.
        Files.createDirectories(
                raft, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        sync(path);
        MemberId id = MemberId.fresh(nameIfNew);
        write("member", new ByteWriter().writeText(id.toString()).finish());
        return id;
    }

    Roster roster() throws IOException {
        return read("roster", Roster::decode).orElse(Roster.NONE);
    }

    void save(Roster roster) throws IOException {
        write("roster", roster.encode());
    }

    private void write(String name, byte[] content) throws IOException {
        replace(
                raft.resolve(name),
                new ByteWriter()
                        .writeInt(checksum(ByteBuffer.wrap(content)))
                        .writeBytes(content)
                        .finish());
    }

    /** Ratis's own way would put the new file in place even if writing it had failed. */
    static void replace(Path file, byte[] content) throws IOException {
        Path fresh = Files.write(Path.of(file + ".tmp"), content);
        sync(fresh);
        Files.move(fresh, file, StandardCopyOption.ATOMIC_MOVE);
        sync(file.resolveSibling(""));
    }

    private <T> Optional<T> read(String name, Function<ByteReader, T> decoder) throws IOException {
        Path file = raft.resolve(name);
        if (Files.notExists(file)) {
            return Optional.empty();
        }
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file));
        if (bytes.remaining() < Integer.BYTES || bytes.getInt() != checksum(bytes)) {
            throw new DamageException(file + " has a wrong checksum");
        }
        try {
            return Optional.of(decoder.apply(new ByteReader(bytes.array(), Integer.BYTES, bytes.limit())));
        } catch (BrokerException | ClusterException malformed) {
            // Four zeros are the right checksum of nothing.
            throw new DamageException(file + " is malformed");
        }
    }

    static int checksum(ByteBuffer bytes) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes);
        return (int) checksum.getValue();
    }

    static void sync(Path fileOrFolder) throws IOException {
        try (FileChannel channel = FileChannel.open(fileOrFolder)) {
            channel.force(true);
        }
    }

    boolean isRestored() {
        return Files.exists(path.resolve(Restore.MARKER));
    }

    void forgetMembership() throws IOException {
        FileTrees.delete(raft);
    }

    void endRestore() throws IOException {
        Files.deleteIfExists(path.resolve(Restore.MARKER));
        sync(path);
    }

    void noteDamage(String description) throws IOException {
        Files.writeString(path.resolve(DAMAGED), description);
    }

    void refuseNotedDamage() throws IOException {
        if (Files.exists(path.resolve(DAMAGED))) {
            throw new DamageException("the file " + path.resolve(DAMAGED) + " tells of damage met in the last run");
        }
    }

    Path setAside() {
        return MemberStore.setAside(path, RAFT, DAMAGED, Restore.MARKER);
    }
}
