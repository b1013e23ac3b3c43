package quarry.cluster.ratis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.util.SizeInBytes;
import quarry.cluster.ratis.ReplicaRecord.Condition;

/** The files that Ratis keeps for one group: the log's segments, the term and vote, and the configuration. */
record LogFiles(Path root, int group) {
    RaftGroupId groupId() {
        return RaftGroupId.valueOf(new UUID(0, group + 1L));
    }

    private Path home() {
        return root.resolve(groupId().getUuid().toString());
    }

    private Path current() {
        return home().resolve("current");
    }

    /** Oldest first. */
    List<Segment> segments() {
        return Stream.of(Objects.requireNonNullElse(current().toFile().listFiles(), new File[0]))
                .flatMap(file -> Segment.of(file).stream())
                .sorted(Comparator.comparingLong(Segment::firstIndex))
                .toList();
    }

    long bytes() {
        return segments().stream().mapToLong(Segment::bytes).sum();
    }

    /** Empties the log, or makes one. The term and the vote stay. */
    void reset() throws IOException {
        for (Segment segment : segments()) {
            Files.delete(segment.path());
        }
        try (RaftStorage storage = RaftStorage.newBuilder()
                .setDirectory(home().toFile())
                .setOption(
                        Files.exists(voteFile()) ? RaftStorage.StartupOption.RECOVER : RaftStorage.StartupOption.FORMAT)
                .setStorageFreeSpaceMin(SizeInBytes.ZERO)
                .build()) {
            storage.initialize();
        }
        for (Path folder : List.of(current(), home(), root, root.resolve(".."))) {
            MemberFolder.sync(folder);
        }
    }

    /** Ratis syncs a new term or vote and renames it into place, but a power cut could still undo the renaming. */
    void syncVote() throws IOException {
        MemberFolder.sync(current());
    }

    private Path voteFile() {
        return current().resolve("raft-meta");
    }

    /** Ratis starts from this configuration, and goes on with those in the log. */
    void startFrom(Mark mark) throws IOException {
        Files.write(current().resolve("raft-meta.conf"), mark.configuration().toByteArray());
    }

    /** Checks that the files fit the store. Ratis would take a missing log for an empty one, and vote by it. */
    void verify(ReplicaRecord record) throws IOException {
        if (record.condition() == Condition.AWAITING_LOG || !record.mark().exists()) {
            return;
        }
        verifyVote();
        long applied = record.mark().index();
        List<Segment> segments = segments();
        long next = segments.isEmpty() ? record.logBase() + 1 : segments.get(0).firstIndex();
        boolean joinsUp = next <= applied + 1;
        for (Segment segment : segments) {
            joinsUp &= segment.firstIndex() == next;
            next += segment.verify();
        }
        if (!joinsUp || next <= applied) {
            throw new DamageException("a part of the log in " + current() + " is missing");
        }
    }

    private void verifyVote() throws IOException {
        Properties vote = new Properties();
        if (Files.exists(voteFile())) {
            try (Reader reader = Files.newBufferedReader(voteFile(), ISO_8859_1)) {
                vote.load(reader);
            }
        }
        if (!vote.getProperty("term", "").matches("\\d+") || !vote.containsKey("votedFor")) {
            throw new DamageException(voteFile() + " is missing or unreadable");
        }
    }
}
