package quarry.perf.load;

import java.util.Arrays;
import java.util.Random;
import quarry.message.BigEndian;

/**
 * The bodies of a run. Each is a slice of a random pool with a stamp over its start, and the stamp says which slice, so
 * a consumer can check every byte, even in another process.
 *
 * <pre>scrambled id (64 bits) | planned send time (64, only if timed) | the rest of the slice</pre>
 */
final class Bodies {
    /** 8 MiB, which is far beyond the window of a storage engine's compression. */
    private static final int POOL_BITS = 23;

    private static final int POOL_BYTES = 1 << POOL_BITS;

    private static final long POOL_SEED = 0x51554152L;
    private static final int SEQUENCE_BITS = 40;

    /** Multiplying by one undoes multiplying by the other. In between, not even an id compresses. */
    private static final long SCRAMBLE = 0x9E3779B97F4A7C15L;

    private static final long UNSCRAMBLE = 0xF1DE83E19937733DL;

    private final byte[] pool;
    private final int size;
    private final boolean timed;

    Bodies(int size, boolean timed) {
        this.size = size;
        this.timed = timed;
        pool = new byte[POOL_BYTES + size];
        new Random(POOL_SEED).nextBytes(pool);
    }

    static int stampBytes(boolean timed) {
        return timed ? 2 * Long.BYTES : Long.BYTES;
    }

    static long id(int lane, long sequence) {
        return (long) lane << SEQUENCE_BITS | sequence;
    }

    static int laneOf(long id) {
        return (int) (id >>> SEQUENCE_BITS);
    }

    static long sequenceOf(long id) {
        return id & ((1L << SEQUENCE_BITS) - 1);
    }

    int size() {
        return size;
    }

    boolean isTimed() {
        return timed;
    }

    /** Where a body's slice starts. Without a time, a lane walks the pool in order, which the cache likes. */
    int sliceOf(long id, long plannedNanos) {
        long start = ((laneOf(id) + (timed ? plannedNanos : 0)) * SCRAMBLE) >>> (Long.SIZE - POOL_BITS);
        return (int) (start + sequenceOf(id) * size) & (POOL_BYTES - 1);
    }

    void copy(int poolOffset, byte[] target, int offset, int length) {
        System.arraycopy(pool, poolOffset, target, offset, length);
    }

    boolean matches(int poolOffset, byte[] bytes, int offset, int length) {
        return Arrays.equals(pool, poolOffset, poolOffset + length, bytes, offset, offset + length);
    }

    void stamp(byte[] body, int offset, long id, long plannedNanos) {
        BigEndian.putLong(body, offset, id * SCRAMBLE);
        if (timed) {
            BigEndian.putLong(body, offset + Long.BYTES, plannedNanos);
        }
    }

    /** Writes a body that is not cut into frames. */
    void writeWhole(byte[] target, int offset, long id, long plannedNanos) {
        copy(sliceOf(id, plannedNanos), target, offset, size);
        stamp(target, offset, id, plannedNanos);
    }

    static long idOf(long stamp) {
        return stamp * UNSCRAMBLE;
    }
}
