package quarry.store.rocks;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.ThreadLocalRandom;
import org.jboss.logging.Logger;

/**
 * A file that holds disk space for the day when something else fills the disk. RocksDB has to write before it can free
 * anything, so without it a backlog could then not even be drained. For any thread.
 */
final class Reserve {
    private static final Logger LOG = Logger.getLogger(Reserve.class);
    private static final int MIB = 1024 * 1024;

    /** Room to flush what the memtables usually hold, and to compact what is drained. */
    static final long BYTES = 96L * MIB;

    /** It grows in steps, so that no publisher notices. */
    private static final int STEP_MIB = 32;

    private final File folder;
    private final File file;

    Reserve(Path dataFolder) {
        folder = dataFolder.toFile();
        file = dataFolder.resolve("reserve").toFile();
    }

    /** A small store has no reserve, since draining it would free less than that. */
    synchronized void adjust(long storeBytes) {
        long freeBytes = folder.getUsableSpace();
        releaseIfShort();
        if (storeBytes < BYTES / 3) {
            file.delete();
        } else if (storeBytes >= BYTES && file.length() < BYTES && freeBytes > 3 * BYTES) {
            grow();
        }
    }

    private void grow() {
        // A file system may compress zeros to nothing.
        byte[] noise = new byte[MIB];
        ThreadLocalRandom.current().nextBytes(noise);
        try (OutputStream out =
                Files.newOutputStream(file.toPath(), StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
            for (int i = 0; i < STEP_MIB; i++) {
                out.write(noise);
            }
        } catch (IOException e) {
            LOG.warnf("Cannot keep disk space in %s: %s", file, e.getMessage());
        }
    }

    synchronized void releaseIfShort() {
        long bytes = file.length();
        if (folder.getUsableSpace() < BYTES / 2 && file.delete()) {
            LOG.warnf("The disk is full, so the store gives up its reserve of %d MiB", bytes / MIB);
        }
    }
}
