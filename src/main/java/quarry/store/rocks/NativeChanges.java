package quarry.store.rocks;

import java.util.function.Function;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;
import quarry.store.Batch;
import quarry.store.Family;

/** Copies changes into RocksDB's batches, and tells the reclaimer of them. */
record NativeChanges(Database database, Reclaimer reclaimer, Function<Family, WriteBatch> batchFor)
        implements Batch.Target<RocksDBException> {
    @Override
    public void put(Family family, byte[] key, byte[] value) throws RocksDBException {
        batchFor.apply(family).put(database.handle(family), key, value);
        reclaimer.notePut(family);
    }

    @Override
    public void delete(Family family, byte[] key) throws RocksDBException {
        batchFor.apply(family).delete(database.handle(family), key);
        reclaimer.noteDelete(family);
    }

    @Override
    public void deleteRange(Family family, byte[] from, byte[] to) throws RocksDBException {
        batchFor.apply(family).deleteRange(database.handle(family), from, to);
        reclaimer.noteRangeDelete(family);
    }
}
