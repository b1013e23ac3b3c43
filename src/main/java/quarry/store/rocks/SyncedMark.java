package quarry.store.rocks;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import quarry.message.BigEndian;

/**
 * How many changes the store has synced, kept outside its log. RocksDB takes a log that ends early for one that a crash
 * has cut, and this tells the two apart. Its changes are never synced: a mark that lags only proves less.
 */
final class SyncedMark {
    private static final String FILE = "SYNCED";
    private static final int CHECK_BITS = 16;

    private final MappedByteBuffer word;

    SyncedMark(Path database) throws IOException {
        try (FileChannel file = FileChannel.open(database.resolve(FILE), CREATE, READ, WRITE)) {
            if (file.size() < Long.BYTES) {
                // A hole would get its block only in a page fault, where a full disk cannot be reported.
                file.write(ByteBuffer.allocate(Long.BYTES));
                file.force(true);
            }
            word = file.map(FileChannel.MapMode.READ_WRITE, 0, Long.BYTES);
        }
    }

    /** Zero if there is no mark, or if it is itself damaged. */
    static long read(Path database) throws IOException {
        Path file = database.resolve(FILE);
        long stored = file.toFile().length() == Long.BYTES ? BigEndian.getLong(Files.readAllBytes(file), 0) : 0;
        return stored == withCheck(stored >>> CHECK_BITS) ? stored >>> CHECK_BITS : 0;
    }

    /** One store to memory, so it costs a commit nothing and is never half done. */
    void set(long sequence) {
        word.putLong(0, withCheck(sequence));
    }

    private static long withCheck(long sequence) {
        return (sequence << CHECK_BITS)
                | (char) (sequence ^ (sequence >>> CHECK_BITS) ^ (sequence >>> (2 * CHECK_BITS)));
    }
}
