package quarry.cluster.ratis;

import java.util.concurrent.TimeUnit;
import org.apache.ratis.server.leader.LogAppender;
import quarry.cluster.ratis.Answer.Readiness;

/** What a leader knows of one follower, beyond what Ratis does. Times are those of {@link System#nanoTime}. */
final class Progress {
    /** The log that is kept for a follower that answers but lags. Beyond it, the follower gets a snapshot. */
    private static final long LAG_ALLOWANCE_BYTES = 256L * 1024 * 1024;

    /** What is written while a snapshot travels must be kept, or one snapshot would only lead to the next. */
    private static final int LOG_BYTES_PER_SNAPSHOT_BYTE = 4;

    final MemberId id;
    final LogAppender appender;

    private final long never = System.nanoTime() - TimeUnit.DAYS.toNanos(1);
    private long heardNanos = never;
    private long confirmedNanos = never;
    private long currentNanos = never;
    private long readinessNanos = System.nanoTime();
    private Readiness readiness = Readiness.APPLYING;
    private long goalIndex;
    private long goalNanos = never;
    private long snapshotBytes;

    Progress(MemberId id, LogAppender appender) {
        this.id = id;
        this.appender = appender;
    }

    synchronized void heard(Readiness now) {
        heardNanos = System.nanoTime();
        if (now != readiness) {
            readiness = now;
            readinessNanos = heardNanos;
        }
    }

    /** The follower accepted this node as its leader in answer to what was sent at that time. */
    synchronized void confirmed(long sentNanos) {
        if (sentNanos - confirmedNanos > 0) {
            confirmedNanos = sentNanos;
        }
    }

    /** Under load a follower never has the very last entry, so lag is measured as the time that it takes to a goal. */
    synchronized void matched(long index, long committedIndex) {
        if (index >= goalIndex) {
            long now = System.nanoTime();
            currentNanos = index >= committedIndex ? now : goalNanos;
            goalIndex = committedIndex;
            goalNanos = now;
        }
        if (index >= committedIndex) {
            snapshotBytes = 0;
        }
    }

    synchronized void lost() {
        currentNanos = never;
        goalNanos = never;
        readinessNanos = System.nanoTime();
    }

    synchronized void sentSnapshot(long bytes) {
        snapshotBytes += bytes;
    }

    synchronized boolean confirmedSince(long nanos) {
        return confirmedNanos - nanos >= 0;
    }

    synchronized boolean wasHeardWithin(long millis) {
        return millisSince(heardNanos) < millis;
    }

    synchronized boolean lagsLessThan(long millis) {
        return readiness != Readiness.NEEDS_SNAPSHOT && millisSince(currentNanos) < millis;
    }

    synchronized boolean hasBeenReadyFor(long millis) {
        return readiness == Readiness.READY && millisSince(readinessNanos) >= millis;
    }

    synchronized boolean needsSnapshot() {
        return readiness == Readiness.NEEDS_SNAPSHOT;
    }

    synchronized boolean abstains() {
        return readiness == Readiness.ABSTAINING;
    }

    synchronized long logAllowanceBytes() {
        return LAG_ALLOWANCE_BYTES + LOG_BYTES_PER_SNAPSHOT_BYTE * snapshotBytes;
    }

    private static long millisSince(long nanos) {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - nanos);
    }
}
