package quarry.cluster.ratis;

import java.io.IOException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jboss.logging.Logger;
import quarry.cluster.ratis.ReplicaRecord.Condition;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;
import quarry.store.rocks.MemberStore;

/** Streams a group's keys to one follower, on its appender's thread. One portion is read while the last one travels. */
final class SnapshotSender {
    private static final Logger LOG = Logger.getLogger(SnapshotSender.class);

    private static final int PORTION_BYTES = 2 * 1024 * 1024;

    private final Appender appender;
    private final Peers peers;
    private final GroupData data;
    private final Progress follower;

    /** Tells this stream's portions from those of one that was given up. */
    private final long transfer = UUID.randomUUID().getLeastSignificantBits();

    SnapshotSender(Appender appender, Peers peers, GroupData data, Progress follower) {
        this.appender = appender;
        this.peers = peers;
        this.data = data;
        this.follower = follower;
    }

    void send() throws IOException, InterruptedException {
        try (MemberStore.View view = data.view()) {
            ReplicaRecord record = ReplicaRecord.decode(view.record());
            if (record.condition() != Condition.WHOLE) {
                throw new IOException("this node has no whole copy to send");
            }
            // From here on, the log is kept for the follower.
            appender.resumeAt(record.mark().index() + 1);
            ByteWriter offer = header().writeText(follower.id.toString())
                    .writeLong(appender.getRaftLog().getStartIndex());
            byte[] answer =
                    appender.await(call(Operation.BEGIN_SNAPSHOT, record.mark().writeTo(offer)));
            if (answer.length > 0) {
                appender.resumeAt(new ByteReader(answer).readLong() + 1);
                return;
            }
            LOG.infof("Sending node %s a snapshot of group %d", follower.id.name(), data.group);
            stream(view);
        }
        appender.await(call(Operation.FINISH_SNAPSHOT, header()));
    }

    private void stream(MemberStore.View view) throws IOException, InterruptedException {
        for (byte[] portion = read(view); portion.length > 0; ) {
            CompletableFuture<byte[]> stored = call(Operation.CONTINUE_SNAPSHOT, header().writeBytes(portion));
            follower.sentSnapshot(portion.length);
            portion = read(view);
            appender.await(stored);
        }
    }

    private static byte[] read(MemberStore.View view) throws IOException {
        return BatchCodec.encode(List.of(view.next(PORTION_BYTES)));
    }

    private ByteWriter header() {
        return new ByteWriter(Long.BYTES).writeLong(transfer);
    }

    private CompletableFuture<byte[]> call(Operation operation, ByteWriter body) {
        return peers.call(follower.id.name(), operation, data.group, body.finish());
    }
}
