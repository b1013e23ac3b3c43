package quarry.store.rocks;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;
import quarry.meter.Histogram;
import quarry.store.Batch;
import quarry.store.Family;
import quarry.store.StoreException;

/**
 * The one thread that writes. Whatever arrives during a sync is the next commit, so there is no timer to tune. The
 * mailbox needs no bound of its own: every caller waits for its callback before it submits much more.
 */
final class GroupCommitter implements Runnable {
    /** A native batch keeps its largest size, so one that outgrew this is replaced. */
    private static final long MAX_KEPT_BATCH_BYTES = 8 * 1024 * 1024;

    private record Request(Batch batch, Runnable onWritten) {}

    private final Witness witness;
    private final Insistence insistence;
    private final Database database;
    private final NativeChanges changes;
    private final Consumer<StoreException> onFailure;
    private final BlockingQueue<Request> mailbox = new LinkedBlockingQueue<>();
    private final WriteOptions synced = new WriteOptions().setSync(true);
    private final WriteOptions unsynced = new WriteOptions();
    private final WriteOptions unlogged = new WriteOptions().setDisableWAL(true);
    private WriteBatch logged = new WriteBatch();
    private WriteBatch spilled = new WriteBatch();
    private boolean hasUnsyncedWrites;
    private boolean stopped;

    final AtomicLong commits = new AtomicLong();
    final AtomicLong syncs = new AtomicLong();
    final AtomicLong writtenBytes = new AtomicLong();
    final Histogram syncTimes = Histogram.ofNanos();

    GroupCommitter(Witness witness, Reclaimer reclaimer, Insistence insistence, Consumer<StoreException> onFailure) {
        this.witness = witness;
        this.insistence = insistence;
        this.database = witness.database();
        this.changes = new NativeChanges(database, reclaimer, this::batchFor);
        this.onFailure = onFailure;
    }

    void submit(Batch batch, Runnable onWritten) {
        mailbox.add(new Request(batch, onWritten));
    }

    /** Makes the thread end once all that was submitted is written. */
    void stop() {
        insistence.giveUp();
        submit(new Batch(), () -> stopped = true);
    }

    @Override
    public void run() {
        List<Request> group = new ArrayList<>();
        try (synced;
                unsynced;
                unlogged) {
            while (!stopped) {
                group.add(mailbox.take());
                mailbox.drainTo(group);
                commit(group);
                group.forEach(request -> request.onWritten.run());
                group.clear();
            }
        } catch (RocksDBException | InterruptedException | RuntimeException | Error e) {
            onFailure.accept(database.failure("write to", e));
        } finally {
            logged.close();
            spilled.close();
        }
    }

    private void commit(List<Request> group) throws RocksDBException, InterruptedException {
        boolean sync = false;
        for (Request request : group) {
            request.batch.applyTo(changes);
            sync |= request.batch.needsSync();
        }
        if (spilled.count() > 0) {
            spilled = write(spilled, unlogged);
        }
        long startNanos = System.nanoTime();
        if (logged.count() > 0) {
            logged = write(logged, sync ? synced : unsynced);
            if (sync) {
                witness.noteSynced();
            }
        } else if (sync && hasUnsyncedWrites) {
            insistence.on(database.rocks()::syncWal);
        } else {
            return;
        }
        hasUnsyncedWrites = !sync;
        commits.incrementAndGet();
        if (sync) {
            syncs.incrementAndGet();
            syncTimes.record(System.nanoTime() - startNanos);
        }
    }

    /** Writes a batch and returns an empty one. */
    private WriteBatch write(WriteBatch batch, WriteOptions options) throws RocksDBException, InterruptedException {
        long size = batch.getDataSize();
        insistence.on(() -> database.rocks().write(options, batch));
        writtenBytes.addAndGet(size);
        if (size > MAX_KEPT_BATCH_BYTES) {
            batch.close();
            return new WriteBatch();
        }
        batch.clear();
        return batch;
    }

    private WriteBatch batchFor(Family family) {
        return family == Family.SPILL ? spilled : logged;
    }
}
