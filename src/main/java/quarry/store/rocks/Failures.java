package quarry.store.rocks;

import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;
import quarry.store.StoreException;

/** What RocksDB's errors mean. */
final class Failures {
    private Failures() {}

    static StoreException of(String verb, Path database, Throwable cause) {
        String message = "cannot " + verb + " the store in " + database + ": " + cause.getMessage();
        if (!isDamage(cause)) {
            return new StoreException(message, cause);
        }
        boolean isInBlob =
                String.valueOf(cause.getMessage()).toLowerCase(Locale.ROOT).contains("blob");
        Optional<String> file = isInBlob ? BlobFiles.damagedIn(database).findFirst() : Optional.empty();
        return StoreException.damage(
                message + file.map(name -> " (in " + name + ")").orElse(""));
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
