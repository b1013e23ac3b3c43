package quarry.store.rocks;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;
import quarry.message.ByteReader;
import quarry.store.Family;
import quarry.store.StoreException;
import quarry.store.StoreReader;

/** An open RocksDB with a column family for each {@link Family}. Its default family holds facts about this node. */
final class Database implements StoreReader, AutoCloseable {
    private final DataFolder folder;
    private final Tuning tuning;
    private final RocksDB rocks;
    private final List<ColumnFamilyDescriptor> descriptors;
    private final List<ColumnFamilyHandle> handles = new ArrayList<>();

    Database(DataFolder folder, Role role) throws RocksDBException {
        RocksDB.loadLibrary();
        this.folder = folder;
        tuning = new Tuning();
        descriptors = tuning.families();
        try {
            rocks = RocksDB.open(
                    tuning.database(role).setCreateIfMissing(folder.isNew()).setCreateMissingColumnFamilies(true),
                    folder.database().toString(),
                    descriptors,
                    handles);
        } catch (RocksDBException e) {
            tuning.close();
            throw e;
        }
    }

    RocksDB rocks() {
        return rocks;
    }

    List<ColumnFamilyHandle> handles() {
        return handles;
    }

    @SuppressWarnings("EnumOrdinal") // The handles were opened in the enum's order.
    ColumnFamilyHandle handle(Family family) {
        return handles.get(family.ordinal());
    }

    /** Drops what was spilled, without reading it. Spills bypass the log, so only files can be left of them. */
    @SuppressWarnings("EnumOrdinal")
    void emptySpill() throws RocksDBException {
        if (fileBytes(Family.SPILL) > 0) {
            int index = Family.SPILL.ordinal();
            rocks.dropColumnFamily(handles.get(index));
            handles.set(index, rocks.createColumnFamily(descriptors.get(index))).close();
        }
    }

    long freeBytes() {
        return folder.database().toFile().getUsableSpace();
    }

    long fileBytes(Family family) throws RocksDBException {
        return rocks.getLongProperty(handle(family), "rocksdb.live-sst-files-size")
                + rocks.getLongProperty(handle(family), "rocksdb.live-blob-file-size");
    }

    long pendingCompactionBytes() throws RocksDBException {
        return rocks.getAggregatedLongProperty("rocksdb.estimate-pending-compaction-bytes");
    }

    long stallCount() throws RocksDBException {
        long count = 0;
        for (ColumnFamilyHandle family : handles) {
            Map<String, String> stalls = rocks.getMapProperty(family, "rocksdb.cf-write-stall-stats");
            count += Long.parseLong(stalls.get("total-delays")) + Long.parseLong(stalls.get("total-stops"));
        }
        return count;
    }

    @Override
    public byte @Nullable [] get(Family family, byte[] key) {
        try {
            return rocks.get(handle(family), key);
        } catch (RocksDBException e) {
            throw failure("read", e);
        }
    }

    @Override
    public void scan(Family family, byte[] from, byte[] to, Visitor visitor) {
        try (Slice bound = new Slice(to);
                ReadOptions options =
                        new ReadOptions().setIterateUpperBound(bound).setFillCache(!isReadOnce(family));
                RocksIterator entries = rocks.newIterator(handle(family), options)) {
            byte[] value = {};
            for (entries.seek(from); entries.isValid(); entries.next()) {
                int length = entries.value(value);
                if (length > value.length) {
                    value = entries.value();
                }
                if (!visitor.visit(entries.key(), new ByteReader(value, 0, length))) {
                    break;
                }
            }
            // An iterator that met damage only looks finished.
            entries.status();
        } catch (RocksDBException e) {
            throw failure("read", e);
        }
    }

    private static boolean isReadOnce(Family family) {
        return family == Family.CHUNKS || family == Family.SPILL;
    }

    StoreException failure(String verb, Throwable cause) {
        return Failures.of(verb, folder.database(), cause);
    }

    @Override
    public void close() {
        handles.forEach(ColumnFamilyHandle::close);
        rocks.close();
        tuning.close();
    }
}
