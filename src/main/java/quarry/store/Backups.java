package quarry.store;

import java.io.Closeable;
import java.io.IOException;

/** Copies a store while it is in use. Every call blocks. */
public interface Backups {
    /** An archive that is made as it is read. It holds disk space until it is closed. For one thread at a time. */
    interface Backup extends Closeable {
        byte[] nextPiece() throws IOException;

        boolean isComplete();
    }

    /**
     * Takes every batch that was written before the call, as a crash would have left them. A {@link StoreException} from
     * here leaves the store unharmed.
     */
    Backup take();
}
