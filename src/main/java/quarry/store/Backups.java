package quarry.store;

import java.io.IOException;
import java.io.OutputStream;

/** Copies a store while it is in use. */
public interface Backups {
    /**
     * Writes an archive of every batch that was written before the call, as a crash would have left them. It blocks for
     * as long as {@code out} does. A {@link StoreException} comes before any output, and leaves the store unharmed.
     */
    void writeArchive(OutputStream out) throws IOException;
}
