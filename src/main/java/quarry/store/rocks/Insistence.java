package quarry.store.rocks;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jboss.logging.Logger;
import org.rocksdb.RocksDBException;

/**
 * Waits out a full disk. Nobody hears of a write before it has succeeded, and making it twice does no harm. For any
 * thread that may block.
 */
final class Insistence {
    private static final Logger LOG = Logger.getLogger(Insistence.class);
    private static final long RETRY_MILLIS = 250;

    /** RocksDB looks for room every five seconds. If it takes no write this long after there is some, it never will. */
    private static final long RECOVERY_NANOS = TimeUnit.SECONDS.toNanos(60);

    interface Write {
        void run() throws RocksDBException;
    }

    private final Database database;
    private final Reserve reserve;
    private final AtomicInteger waiting = new AtomicInteger();
    private volatile boolean givenUp;

    Insistence(Database database, Reserve reserve) {
        this.database = database;
        this.reserve = reserve;
    }

    void on(Write write) throws RocksDBException, InterruptedException {
        try {
            write.run();
        } catch (RocksDBException e) {
            if (givenUp || !Failures.isFullDisk(e)) {
                throw e;
            }
            LOG.warn("The store waits for room on its disk: " + e.getMessage());
            waiting.incrementAndGet();
            try {
                retry(write);
            } finally {
                waiting.decrementAndGet();
            }
            LOG.info("The store has room again");
        }
    }

    /** Until it has recovered, RocksDB may answer with errors that no longer name the cause. */
    private void retry(Write write) throws RocksDBException, InterruptedException {
        for (long fullAtNanos = System.nanoTime(); ; ) {
            reserve.releaseIfShort();
            Thread.sleep(RETRY_MILLIS);
            try {
                write.run();
                return;
            } catch (RocksDBException e) {
                if (database.freeBytes() < 2 * Reserve.BYTES) {
                    fullAtNanos = System.nanoTime();
                }
                if (givenUp || System.nanoTime() - fullAtNanos > RECOVERY_NANOS) {
                    throw e;
                }
            }
        }
    }

    boolean isWaiting() {
        return waiting.get() > 0;
    }

    /** From now on a write that finds no room fails, so that the node can stop. */
    void giveUp() {
        givenUp = true;
    }
}
