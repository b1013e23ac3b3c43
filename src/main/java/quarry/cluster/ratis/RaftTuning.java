package quarry.cluster.ratis;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.RaftConfigKeys;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.server.RaftServerConfigKeys.LeaderElection;
import org.apache.ratis.server.RaftServerConfigKeys.Log;
import org.apache.ratis.server.RaftServerConfigKeys.Rpc;
import org.apache.ratis.util.SizeInBytes;
import org.apache.ratis.util.TimeDuration;

/** Ratis's settings, and the times that depend on them. */
final class RaftTuning {
    static final long HEARTBEAT_MILLIS = 150;

    /** A follower notices a dead leader after one to two of these, and five heartbeats in a row must be missing. */
    private static final long MIN_ELECTION_MILLIS = 800;

    static final long MAX_ELECTION_MILLIS = 1200;

    /** One request to a follower. It must hold an entry of the largest size. */
    static final int MAX_APPEND_BYTES = 2 * Session.MAX_PART_BYTES + 4096;

    /** A follower takes a request on the links' loop, which Ratis would block once 4,096 entries wait for its disk. */
    static final int MAX_APPEND_ENTRIES = Log.QUEUE_ELEMENT_LIMIT_DEFAULT / 2;

    /** Ratis keeps the open segment and one more in memory. */
    private static final long SEGMENT_BYTES = 4 * 1024 * 1024;

    private RaftTuning() {}

    /** @param atHome makes this replica the first to stand when a group starts, which saves a hand-over */
    static RaftProperties properties(Path folder, boolean atHome) {
        RaftProperties properties = new RaftProperties();
        RaftConfigKeys.Rpc.setType(properties, new LinkRpc.Type());
        RaftServerConfigKeys.setStorageDir(properties, List.of(folder.toFile()));

        Rpc.setTimeoutMin(properties, millis(MIN_ELECTION_MILLIS));
        Rpc.setTimeoutMax(properties, millis(MAX_ELECTION_MILLIS));
        Rpc.setFirstElectionTimeoutMin(properties, millis(atHome ? 100 : 300));
        Rpc.setFirstElectionTimeoutMax(properties, millis(atHome ? 200 : MIN_ELECTION_MILLIS));
        // A leader that lost its majority may have the longest log, and then nobody else can win.
        LeaderElection.setLeaderStepDownWaitTime(properties, millis(MAX_ELECTION_MILLIS));
        // By default a process that was paused for a minute gives up for good.
        RaftServerConfigKeys.setCloseThreshold(properties, TimeDuration.valueOf(365, TimeUnit.DAYS));
        RaftServerConfigKeys.setStagingTimeout(properties, millis(10_000));
        RaftServerConfigKeys.setStagingCatchupGap(properties, 100);

        // Nothing is ever submitted twice.
        RaftServerConfigKeys.RetryCache.setExpiryTime(properties, millis(1000));
        // Otherwise every commit would be followed by an entry, and a sync, that only records it.
        Log.setLogMetadataEnabled(properties, false);
        // The inbox already takes one request at a time, without a change of thread.
        Log.setAppendEntriesComposeEnabled(properties, false);
        Log.setPurgeGap(properties, 1);
        Log.setSegmentSizeMax(properties, SizeInBytes.valueOf(SEGMENT_BYTES));
        Log.setSegmentCacheNumMax(properties, 1);
        // A power cut may keep any of the pages that overwrote preallocated ones, which would look like damage.
        // Ratis cannot do without, but this way it preallocates no more than it is about to write.
        Log.setPreallocatedSize(properties, SizeInBytes.valueOf(1));
        Log.Appender.setBufferByteLimit(properties, SizeInBytes.valueOf(Session.MAX_PART_BYTES + 1024));
        Log.setWriteBufferSize(properties, SizeInBytes.valueOf(Session.MAX_PART_BYTES + 2048));
        return properties;
    }

    private static TimeDuration millis(long count) {
        return TimeDuration.valueOf(count, TimeUnit.MILLISECONDS);
    }
}
