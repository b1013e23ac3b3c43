package quarry.broker;

import java.util.Collection;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import quarry.queue.Publication;

/**
 * Decides how long one queue's write may wait for its consumers. A message that is acknowledged first is safe without
 * being written, which is the only way to be faster than the disk. The wait is about what the write itself would take,
 * and a queue whose consumers miss it tries less and less often.
 */
final class Linger {
    /** Unless the oldest publication alone takes longer to write. */
    private static final long MAX_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    /** What a byte takes to reach the log and later a table, on a disk of about 500 MB/s. */
    private static final long NANOS_PER_BYTE = 4;

    /** Such a message uses up its sender's credit, so that sender seems to be alone whatever its window. */
    private static final long HUGE_BYTES = PublishCredit.SESSION_BYTES;

    private static final int MAX_WRITES_BETWEEN_TRIES = 256;

    private @Nullable Publication awaited;
    private int backOff;
    private int writesUntilNextTry;
    private long lastSender;
    private boolean severalSenders;

    void noteSender(long sender) {
        severalSenders = sender != lastSender;
        lastSender = sender;
    }

    /** How much longer the write may wait. At zero or less, it is taken to be made. */
    long remainingNanos(Collection<Publication> unwritten, long nowNanos, long commitNanos) {
        Publication oldest = unwritten.iterator().next();
        if (awaited != null && awaited != oldest) {
            backOff = 0;
        }
        awaited = null;
        boolean lone =
                !severalSenders && unwritten.size() == 1 && oldest.size() == 1 && oldest.memoryBytes() < HUGE_BYTES;
        if (lone) {
            return 0;
        }
        if (writesUntilNextTry > 0) {
            writesUntilNextTry--;
            return 0;
        }
        long bytes = Publication.unansweredBytesOf(unwritten);
        long longest = Math.max(MAX_NANOS, 2 * oldest.memoryBytes() * NANOS_PER_BYTE);
        long remaining =
                oldest.arrivedAtNanos() + Math.min(2 * commitNanos + bytes * NANOS_PER_BYTE, longest) - nowNanos;
        if (remaining > 0) {
            awaited = oldest;
        } else {
            writesUntilNextTry = backOff;
            backOff = Math.min(2 * backOff + 1, MAX_WRITES_BETWEEN_TRIES);
        }
        return remaining;
    }

    void noteFlush() {
        awaited = null;
    }
}
