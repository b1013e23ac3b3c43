package quarry.cluster.ratis;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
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

    /** Those who use it while Ratis runs must share one. */
    VoteFile newVoteFile() {
        return new VoteFile(current());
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
                        newVoteFile().isWritten()
                                ? RaftStorage.StartupOption.RECOVER
                                : RaftStorage.StartupOption.FORMAT)
                .setStorageFreeSpaceMin(SizeInBytes.ZERO)
                .build()) {
            storage.initialize();
        }
        for (Path folder : List.of(current(), home(), root, root.resolve(".."))) {
            MemberFolder.sync(folder);
        }
    }

    /** Ratis starts from this configuration, and goes on with those in the log. */
    void startFrom(Mark mark) throws IOException {
        Files.write(current().resolve("raft-meta.conf"), mark.configuration().toByteArray());
    }

    /** Checks that the files fit the store. Ratis would take a missing log for an empty one, and vote by it. */
    void verify(ReplicaRecord record) throws IOException {
        newVoteFile().restoreIfErased();
        if (record.condition() == Condition.AWAITING_LOG || !record.mark().exists()) {
            return;
        }
        newVoteFile().verify();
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
}
