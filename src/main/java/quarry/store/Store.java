package quarry.store;

import java.util.function.Consumer;

/**
 * Where the broker's data lives. Callbacks run on the store's threads. When a write, a sync or a read fails, the store
 * reports that to its owner and never calls back again, so nothing is confirmed on a disk that cannot be trusted.
 */
public interface Store {
    /** Stores batches in the order of the calls. The caller gives the batch up. */
    void write(Batch batch, Runnable onWritten);

    /** Runs a query on a thread that may block. It sees every batch whose callback has run. */
    void read(Consumer<StoreReader> query);

    /**
     * When the store was last opened after a crash, or zero. Work that was under way before that time may be done
     * twice.
     */
    long lastCrashMillis();

    /** Ends the store's work because its user found that what it holds, in memory or on disk, cannot be trusted. */
    void fail(StoreException cause);
}
