package quarry.broker;

import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Set;

/** One loop's share of the memory in which queues keep messages. */
final class MemoryBudget {
    private static final int MIN_READ_AHEAD_BYTES = 16 * 1024;
    private static final int MAX_READ_AHEAD_BYTES = 1024 * 1024;

    /** At worst, a delivery keeps a chunk of its own in memory, beside its places in a channel's and a link's lists. */
    private static final int BYTES_PER_HELD_DELIVERY = 256;

    /** Those of all tenures on this loop. */
    final Set<Committer> committers = new LinkedHashSet<>();

    private final long limitBytes;
    private final long maxHeld;
    private long usedBytes;
    private long held;
    private int holders;

    MemoryBudget(long limitBytes, long bytesForHeldDeliveries) {
        this.limitBytes = limitBytes;
        this.maxHeld = bytesForHeldDeliveries / BYTES_PER_HELD_DELIVERY;
    }

    /** The number of one queue's unacknowledged deliveries has changed. Their bodies can be paged out, but they cannot. */
    void addHeld(long count) {
        held += count;
    }

    /** The first step spares every ordinary prefetch. The others are for crowds of consumers that all hoard. */
    int maxHeldByEach() {
        if (held <= maxHeld) {
            return Integer.MAX_VALUE;
        }
        if (held <= maxHeld + maxHeld / 4) {
            return 2000;
        }
        return held <= maxHeld + maxHeld / 2 ? 100 : 1;
    }

    /** One queue's use has changed. */
    void update(long beforeBytes, long nowBytes) {
        usedBytes += nowBytes - beforeBytes;
        holders += Long.signum(nowBytes) - Long.signum(beforeBytes);
    }

    boolean isExceeded() {
        return usedBytes > limitBytes;
    }

    /** Small enough that all queues can have three reads in memory without pushing each other's out. */
    int readAheadBytes() {
        long share = limitBytes / 4 / (holders + 1);
        return (int) Math.max(MIN_READ_AHEAD_BYTES, Math.min(share, MAX_READ_AHEAD_BYTES));
    }

    /** How much each queue may keep so that a quarter of the budget comes free. Only the largest have to give. */
    long fairShareBytes(long[] usedByEach) {
        Arrays.sort(usedByEach);
        long remaining = limitBytes - limitBytes / 4;
        for (int i = 0; i < usedByEach.length; i++) {
            long share = remaining / (usedByEach.length - i);
            if (usedByEach[i] > share) {
                return share;
            }
            remaining -= usedByEach[i];
        }
        return Long.MAX_VALUE;
    }
}
