package quarry.store.rocks;

import java.nio.file.Path;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;
import quarry.store.StoreException;

/** What RocksDB's errors mean. */
final class Failures {
    private Failures() {}

    static StoreException of(String verb, Path database, Throwable cause) {
        String message = "cannot " + verb + " the store in " + database + ": " + cause.getMessage();
        return isDamage(cause) ? StoreException.damage(message) : new StoreException(message, cause);
    }

    static boolean isDamage(Throwable failure) {
        return failure instanceof RocksDBException rocks
                && rocks.getStatus() != null
                && switch (rocks.getStatus().getCode()) {
                    case Corruption, InvalidArgument, NotFound, NotSupported -> true;
                    default -> String.valueOf(rocks.getMessage()).contains("No such file");
                };
    }

    /** RocksDB takes writes again by itself once there is room. */
    static boolean isFullDisk(RocksDBException failure) {
        Status status = failure.getStatus();
        return (status != null && status.getSubCode() == Status.SubCode.NoSpace)
                || String.valueOf(failure.getMessage()).contains("Compaction too large");
    }
}
