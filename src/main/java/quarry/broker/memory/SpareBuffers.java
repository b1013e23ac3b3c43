package quarry.broker.memory;

import java.util.concurrent.atomic.AtomicLong;

/** What all sockets together may keep of their buffers between two uses. It only saves allocations. For any thread. */
public final class SpareBuffers {
    private final AtomicLong roomBytes;

    public SpareBuffers(long limitBytes) {
        roomBytes = new AtomicLong(limitBytes);
    }

    public long roomBytes() {
        return roomBytes.get();
    }

    /** Returns how much is kept from now on in place of {@code keptBytes}: what is wanted, or no more than before. */
    public int exchange(int keptBytes, int wantedBytes) {
        int granted = wantedBytes <= keptBytes || wantedBytes - keptBytes <= roomBytes.get() ? wantedBytes : keptBytes;
        if (granted != keptBytes) {
            roomBytes.addAndGet(keptBytes - granted);
        }
        return granted;
    }
}
