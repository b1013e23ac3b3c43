package quarry.store.rocks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import quarry.store.StoreException;

/** Notices what RocksDB itself would not: a log or a manifest that has lost its end. */
final class Witness implements AutoCloseable {
    private final Path path;
    private final Database database;
    private final @Nullable SyncedMark synced;
    private String copied = "";

    private Witness(Path path, Database database, Role role) throws IOException {
        this.path = path;
        this.database = database;
        // A member's promises rest on its Raft log, and its sequence numbers count writes that are never synced.
        this.synced = role == Role.SINGLE_NODE ? new SyncedMark(path) : null;
    }

    /** Opens a store, unless it is damaged. The message of that exception names the file. */
    static Witness open(DataFolder folder, Role role) throws IOException {
        Path path = folder.database();
        Optional<SpareManifest> spare = SpareManifest.read(path);
        if (spare.isPresent() && spare.get().isContradictedIn(path)) {
            throw StoreException.damage(path.resolve(spare.get().name()) + " is damaged or cut short");
        }
        List<String> logs = FileTrees.namesIn(path).stream()
                .filter(name -> name.endsWith(".log"))
                .sorted()
                .toList();
        long synced = SyncedMark.read(path);
        Database database = openDatabase(folder, role);
        try {
            long lost = synced - database.rocks().getLatestSequenceNumber();
            if (lost > 0) {
                throw StoreException.damage(
                        "the log of the store in %s (%s) has lost the last %d changes that were synced"
                                .formatted(path, String.join(", ", logs), lost));
            }
            return new Witness(path, database, role);
        } catch (IOException | StoreException e) {
            database.close();
            throw e;
        }
    }

    private static Database openDatabase(DataFolder folder, Role role) throws IOException {
        try {
            return new Database(folder, role);
        } catch (RocksDBException e) {
            StoreException failure = Failures.of("open", folder.database(), e);
            List<String> places = failure.isDamage() ? LogRecords.findDamage(folder.database()) : List.of();
            throw places.isEmpty()
                    ? failure
                    : StoreException.damage(failure.getMessage() + " (in " + places.get(0) + ")");
        }
    }

    /** Closes the database. */
    @Override
    public void close() {
        database.close();
    }

    Database database() {
        return database;
    }

    /** For the writer's thread, right after a synced write to the log. */
    void noteSynced() {
        if (synced != null) {
            synced.set(database.rocks().getLatestSequenceNumber());
        }
    }

    /** Copies the manifest if it has changed. For one thread at a time. */
    void noteFiles() {
        try {
            copyManifest(database.rocks().getLiveFiles(false));
        } catch (RocksDBException | IOException e) {
            // The disk is full, or a new manifest has just replaced this one. The last copy stays true.
        }
    }

    private void copyManifest(RocksDB.LiveFiles live) throws IOException {
        String name = live.files.stream()
                .filter(file -> file.startsWith("/MANIFEST-"))
                .findAny()
                .orElseThrow()
                .substring(1);
        String version = name + ":" + live.manifestFileSize;
        if (!version.equals(copied)) {
            SpareManifest.write(path, name, Math.toIntExact(live.manifestFileSize));
            copied = version;
        }
    }
}
