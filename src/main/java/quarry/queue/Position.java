package quarry.queue;

/** A message's place in its queue as one number: lane, chunk number and slot, from the high bits to the low. */
final class Position {
    private static final int SLOT_BITS = 6;
    private static final int LANE_SHIFT = 53;

    private Position() {}

    static long of(int lane, long chunkNumber, int slot) {
        return (long) lane << LANE_SHIFT | chunkNumber << SLOT_BITS | slot;
    }

    static int lane(long position) {
        return (int) (position >>> LANE_SHIFT);
    }

    static long chunkNumber(long position) {
        return (position & ((1L << LANE_SHIFT) - 1)) >>> SLOT_BITS;
    }

    static int slot(long position) {
        return (int) position & (Chunk.MAX_MESSAGES - 1);
    }
}
