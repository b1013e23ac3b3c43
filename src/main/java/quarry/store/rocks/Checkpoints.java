package quarry.store.rocks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.rocksdb.Checkpoint;
import org.rocksdb.RocksDBException;
import quarry.store.Backups;
import quarry.store.StoreException;

/**
 * Backs a store up from a RocksDB checkpoint, which is mostly hard links to the store's files. While one exists, the
 * space of those files cannot be reclaimed, so it lasts no longer than its download.
 */
final class Checkpoints implements Backups, AutoCloseable {
    /** Each holds disk space for as long as its client takes. */
    private static final int MAX_AT_ONCE = 4;

    private final Database database;
    private final Path dataFolder;
    private final Path parent;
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
    public synchronized Backup take() {
        if (closed) {
            throw new StoreException("the broker is stopping");
        }
        try {
            if (FileTrees.namesIn(Files.createDirectories(parent)).size() >= MAX_AT_ONCE) {
                throw new StoreException(MAX_AT_ONCE + " backups are under way; try again when one has ended");
            }
            // A temporary folder is for its owner alone, like the store's.
            return takeInto(Files.createTempDirectory(parent, null));
        } catch (RocksDBException | IOException e) {
            throw database.failure("make a checkpoint of", e);
        }
    }

    private Backup takeInto(Path copy) throws RocksDBException, IOException {
        try (Checkpoint checkpoint = Checkpoint.create(database.rocks())) {
            checkpoint.createCheckpoint(copy.resolve(DataFolder.DATABASE).toString());
            Files.copy(dataFolder.resolve(DataFolder.IDENTITY), copy.resolve(DataFolder.IDENTITY));
            return new ArchivePacker(copy);
        } catch (RocksDBException | IOException e) {
            FileTrees.delete(copy);
            throw e;
        }
    }

    /** Waits for a checkpoint that is being made. Downloads need only its files, and may go on. */
    @Override
    public synchronized void close() {
        closed = true;
    }
}
