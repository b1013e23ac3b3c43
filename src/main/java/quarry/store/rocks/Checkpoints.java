package quarry.store.rocks;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Semaphore;
import org.rocksdb.Checkpoint;
import org.rocksdb.RocksDBException;
import quarry.store.Backups;
import quarry.store.StoreException;

/**
 * Backs a store up from a RocksDB checkpoint, which is mostly hard links to the store's files. While one exists, the
 * space of those files cannot be reclaimed, so it lasts no longer than its download.
 */
final class Checkpoints implements Backups, AutoCloseable {
    /** Each holds a thread and disk space for as long as its client takes. */
    private static final int MAX_AT_ONCE = 4;

    private final Database database;
    private final Path dataFolder;
    private final Path parent;
    private final Semaphore permits = new Semaphore(MAX_AT_ONCE);
    private boolean closed;

    /** Removes what a crash left. */
    Checkpoints(Database database, Path dataFolder) {
        this.database = database;
        this.dataFolder = dataFolder;
        this.parent = dataFolder.resolve("checkpoints");
        try {
            FileTrees.delete(parent);
        } catch (IOException e) {
            throw new StoreException("cannot remove " + parent + ": " + DataFolder.describe(e), e);
        }
    }

    @Override
    public void writeArchive(OutputStream out) throws IOException {
        if (!permits.tryAcquire()) {
            throw new StoreException(MAX_AT_ONCE + " backups are under way already; try again when one has ended");
        }
        try {
            Path copy = newFolder();
            try {
                fill(copy);
                Archive.pack(copy, out);
            } finally {
                FileTrees.delete(copy);
            }
        } finally {
            permits.release();
        }
    }

    /** A temporary folder is for its owner alone, like the store's. */
    private Path newFolder() {
        try {
            return Files.createTempDirectory(Files.createDirectories(parent), null);
        } catch (IOException e) {
            throw new StoreException("cannot make a folder in " + parent + ": " + DataFolder.describe(e), e);
        }
    }

    private synchronized void fill(Path copy) {
        if (closed) {
            throw new StoreException("the broker is stopping");
        }
        try (Checkpoint checkpoint = Checkpoint.create(database.rocks())) {
            checkpoint.createCheckpoint(copy.resolve(DataFolder.DATABASE).toString());
            Files.copy(dataFolder.resolve(DataFolder.IDENTITY), copy.resolve(DataFolder.IDENTITY));
        } catch (RocksDBException | IOException e) {
            throw database.failure("make a checkpoint of", e);
        }
    }

    /** Waits for a checkpoint that is being made. Downloads need only its files, and may go on. */
    @Override
    public synchronized void close() {
        closed = true;
    }
}
