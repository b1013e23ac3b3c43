package quarry.queue;

/**
 * Knows which of a lane's messages may have been delivered before, even across a crash, without a sync per delivery.
 * Ordinary flushes store a mark some way ahead of the head, and stored messages are not delivered past it. After a crash
 * everything below the mark counts as redelivered.
 */
final class DeliveryMark {
    /** A long way for a fast consumer to go during one sync, and a bound on what a crash marks needlessly. */
    static final long LEAD_CHUNKS = 1024;

    private static final long LEAD = LEAD_CHUNKS * Chunk.MAX_MESSAGES;

    private final QueueStorage storage;

    /** Deliveries go in order, so one position separates the delivered from the rest. */
    private long deliveredBelow;

    private long flushed;
    private long synced;
    private boolean leading;

    DeliveryMark(QueueStorage storage) {
        this.storage = storage;
    }

    void recover(long mark, long end) {
        deliveredBelow = Math.min(mark, end);
        flushed = deliveredBelow;
        synced = deliveredBelow;
    }

    /** Whether the message may be delivered now. If not, a sync is on its way. */
    boolean allows(Chunk chunk, long position) {
        leading = true;
        if (!chunk.stored || !chunk.persistent) {
            // Should it ever be stored, a mark beyond it goes into the same write.
            return true;
        }
        if (position + LEAD / 2 > flushed) {
            storage.need(CommitNeed.NOW);
        }
        return position < synced;
    }

    long deliveredBelow() {
        return deliveredBelow;
    }

    /** Records a delivery, and tells whether there may have been an earlier one. */
    boolean deliver(long position) {
        if (position < deliveredBelow) {
            return true;
        }
        deliveredBelow = position + 1;
        return false;
    }

    /** No more deliveries follow, so the next flush can store the truth. */
    void stop() {
        leading = false;
        flushed = deliveredBelow;
        synced = deliveredBelow;
    }

    /** The mark to store in the flush that is being made, given where the first ready message is at the earliest. */
    long flush(long head) {
        long from = Math.max(head, deliveredBelow);
        if (leading && from + Chunk.MAX_MESSAGES + LEAD * 3 / 4 > flushed) {
            long mark = from + LEAD;
            flushed = mark;
            storage.afterSync(() -> synced = mark);
        }
        return flushed;
    }
}
