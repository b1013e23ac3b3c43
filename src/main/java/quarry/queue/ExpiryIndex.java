package quarry.queue;

import java.util.Comparator;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import quarry.message.Message;

/**
 * Finds the chunks with a message whose own time to live has run out, wherever in the queue they stand. Chunks in memory
 * are kept in a sorted set. Each stored chunk also has one entry in a schedule, which takes over when it leaves memory.
 */
final class ExpiryIndex {
    private static final byte[] NO_PAYLOAD = {};
    private static final Comparator<Chunk> BY_SWEEP_TIME =
            Comparator.<Chunk>comparingLong(chunk -> chunk.sweepAtMillis).thenComparingLong(chunk -> chunk.position(0));

    /** Its entries' ids are the positions at which their chunks start. */
    final Schedule stored;

    private final NavigableSet<Chunk> inMemory = new TreeSet<>(BY_SWEEP_TIME);

    ExpiryIndex(QueueStorage storage) {
        stored = new Schedule(storage, QueueStorage.Kind.EXPIRY);
    }

    static long ownDeadline(Message message) {
        return QueueCore.after(message.receivedAtMillis(), message.timeToLiveMillis());
    }

    /** Sees to it that a chunk in memory is looked at by this time. */
    void sweepBy(Chunk chunk, long deadlineMillis) {
        if (deadlineMillis < chunk.sweepAtMillis) {
            inMemory.remove(chunk);
            chunk.sweepAtMillis = deadlineMillis;
            inMemory.add(chunk);
        }
    }

    long nextSweepMillis() {
        return inMemory.isEmpty() ? QueueCore.NEVER : inMemory.first().sweepAtMillis;
    }

    @Nullable
    Chunk takeDue(long nowMillis) {
        if (nextSweepMillis() > nowMillis) {
            return null;
        }
        Chunk chunk = inMemory.first();
        cancelSweep(chunk);
        return chunk;
    }

    private void cancelSweep(Chunk chunk) {
        inMemory.remove(chunk);
        chunk.sweepAtMillis = QueueCore.NEVER;
    }

    /** Brings the entry of a chunk that is being flushed up to date. Held messages count: a restart makes them ready. */
    void store(Chunk chunk) {
        if (!chunk.expires || (chunk.isPagedOut() && chunk.unsettled != 0)) {
            return;
        }
        long earliest = QueueCore.NEVER;
        for (long slots = chunk.unsettled; slots != 0; slots &= slots - 1) {
            earliest = Math.min(earliest, ownDeadline(chunk.message(Chunk.firstOf(slots))));
        }
        if (earliest == chunk.indexedAtMillis) {
            return;
        }
        if (chunk.indexedAtMillis != QueueCore.NEVER) {
            stored.delete(chunk.indexedAtMillis, chunk.position(0));
        }
        if (earliest != QueueCore.NEVER) {
            stored.put(earliest, chunk.position(0), NO_PAYLOAD);
        }
        chunk.indexedAtMillis = earliest;
    }

    /** The chunk leaves memory. */
    void forget(Chunk chunk) {
        if (chunk.expires) {
            cancelSweep(chunk);
            stored.watch(chunk.indexedAtMillis, chunk.position(0));
        }
    }
}
