package quarry.store.rocks;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteOptions;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;
import quarry.store.Backups;
import quarry.store.Batch;
import quarry.store.Store;
import quarry.store.StoreException;
import quarry.store.StoreReader;

/** What one node keeps on its own disk. */
public final class RocksStore implements Store, AutoCloseable {
    /** Two, so that one slow read does not hold up every other queue's. */
    private static final int READER_THREADS = 2;

    /** Holds whether a broker has the store open, and the time of the last crash. */
    private static final byte[] RUN_KEY = "run".getBytes(US_ASCII);

    private final DataFolder folder;
    private final Witness witness;
    private final Database database;
    private final Consumer<StoreException> onFailure;
    private final long lastCrashMillis;
    private final Checkpoints checkpoints;
    private final Reclaimer reclaimer;
    private final Insistence insistence;
    private final GroupCommitter committer;
    private final ExecutorService writer = Executors.newSingleThreadExecutor(named("store-writer"));
    private final ExecutorService readers = Executors.newFixedThreadPool(READER_THREADS, named("store-reader"));
    private final ScheduledExecutorService background = Executors.newScheduledThreadPool(2, named("store-upkeep"));
    private final AtomicBoolean failed = new AtomicBoolean();

    @SuppressWarnings("FutureReturnValueIgnored") // The reclaimer reports its own failures.
    private RocksStore(DataFolder folder, Witness witness, Reserve reserve, Consumer<StoreException> onFailure)
            throws RocksDBException {
        this.folder = folder;
        this.witness = witness;
        this.database = witness.database();
        this.onFailure = onFailure;
        checkpoints = new Checkpoints(database, folder.path());
        database.emptySpill();
        lastCrashMillis = readLastCrash(database);
        recordRun(true);
        folder.markSetUp();
        reclaimer = new Reclaimer(database, reserve, this::fail);
        insistence = new Insistence(database, reserve);
        committer = new GroupCommitter(witness, reclaimer, insistence, this::fail);
        writer.execute(committer);
        background.scheduleWithFixedDelay(reclaimer, 1, Reclaimer.PERIOD_SECONDS, TimeUnit.SECONDS);
        background.scheduleWithFixedDelay(witness::noteFiles, 1, 1, TimeUnit.SECONDS);
    }

    /** Opens or creates the store. {@code onFailure} hears of the first later failure, on any thread. */
    public static RocksStore open(Path dataFolder, Consumer<StoreException> onFailure) {
        return open(dataFolder, Role.SINGLE_NODE, onFailure);
    }

    static RocksStore open(Path dataFolder, Role role, Consumer<StoreException> onFailure) {
        DataFolder folder = DataFolder.claim(dataFolder);
        if (role == Role.SINGLE_NODE && folder.isMember()) {
            folder.close();
            throw new StoreException("the data folder " + dataFolder + " belongs to a cluster, and would part from it"
                    + " on a single node: set QUARRY_NODE_NAME and QUARRY_CLUSTER_PEERS");
        }
        try {
            Reserve reserve = new Reserve(dataFolder);
            reserve.releaseIfShort();
            Witness witness = Witness.open(folder, role);
            try {
                return new RocksStore(folder, witness, reserve, onFailure);
            } catch (RocksDBException e) {
                witness.close();
                throw e;
            }
        } catch (RocksDBException | IOException | StoreException e) {
            folder.close();
            throw e instanceof StoreException known ? known : Failures.of("open", folder.database(), e);
        }
    }

    DataFolder folder() {
        return folder;
    }

    Database database() {
        return database;
    }

    Insistence insistence() {
        return insistence;
    }

    Reclaimer reclaimer() {
        return reclaimer;
    }

    private static ThreadFactory named(String name) {
        return task -> {
            Thread thread = new Thread(task, name);
            thread.setDaemon(true);
            return thread;
        };
    }

    private static long readLastCrash(Database database) throws RocksDBException {
        byte[] record = database.rocks().get(RUN_KEY);
        if (record == null) {
            return 0;
        }
        ByteReader run = new ByteReader(record);
        return run.readOctet() != 0 ? System.currentTimeMillis() : run.readLong();
    }

    private void recordRun(boolean open) throws RocksDBException {
        try (WriteOptions synced = new WriteOptions().setSync(true)) {
            byte[] run =
                    new ByteWriter().writeBit(open).writeLong(lastCrashMillis).finish();
            database.rocks().put(synced, RUN_KEY, run);
        }
    }

    @Override
    public void write(Batch batch, Runnable onWritten) {
        if (!failed.get()) {
            committer.submit(batch, onWritten);
        }
    }

    @Override
    public void read(Consumer<StoreReader> query) {
        try {
            readers.execute(() -> run(query));
        } catch (RejectedExecutionException closed) {
            // Whoever asked is stopping too, and needs no answer.
        }
    }

    private void run(Consumer<StoreReader> query) {
        try {
            query.accept(database);
        } catch (StoreException e) {
            fail(e);
        } catch (RuntimeException | OutOfMemoryError e) {
            fail(database.failure("make sense of", e));
        }
    }

    @Override
    public long lastCrashMillis() {
        return lastCrashMillis;
    }

    @Override
    public void fail(StoreException cause) {
        if (failed.compareAndSet(false, true)) {
            onFailure.accept(cause);
        }
    }

    public Backups backups() {
        return checkpoints;
    }

    /** For a write that did not go through {@link #write}. */
    void countCommit(long bytes) {
        committer.commits.incrementAndGet();
        committer.writtenBytes.addAndGet(bytes);
    }

    /** The store must stay open during the call. */
    public StoreStatistics statistics() {
        try {
            return new StoreStatistics(
                    committer.commits.get(),
                    committer.syncs.get(),
                    committer.writtenBytes.get(),
                    committer.syncTimes.copy(),
                    database.stallCount(),
                    reclaimer.diskBytes(),
                    database.pendingCompactionBytes());
        } catch (RocksDBException e) {
            throw database.failure("read", e);
        }
    }

    /** Writes and syncs all that was submitted, then closes the files. */
    @Override
    public void close() {
        checkpoints.close();
        committer.stop();
        awaitEnd(writer);
        awaitEnd(readers);
        try (folder;
                database) {
            try {
                if (!failed.get()) {
                    recordRun(false);
                }
            } finally {
                reclaimer.stop();
                awaitEnd(background);
                reclaimer.close();
            }
            witness.noteFiles();
        } catch (RocksDBException e) {
            throw database.failure("close", e);
        }
    }

    /** A thread that still used a native handle after the close would crash the process. */
    private static void awaitEnd(ExecutorService threads) {
        threads.shutdown();
        try {
            threads.awaitTermination(Long.MAX_VALUE, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StoreException("interrupted while closing the store", e);
        }
    }
}
