package quarry.store.rocks;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Finds a damaged blob file, since RocksDB's errors do not name it.
 *
 * <pre>
 * header | each: key's length (64 bits) | value's length (64) | expiry (64) | CRC of those (32) | CRC of the rest (32) | key | value | footer
 * </pre>
 */
final class BlobFiles {
    private static final int MAGIC = 2_395_959;
    private static final int HEADER_BYTES = 30;
    private static final int FOOTER_BYTES = 32;
    private static final int RECORD_HEADER_BYTES = 32;
    private static final int LENGTHS_BYTES = 24;

    private BlobFiles() {}

    /** Reads one file after another, as far as the stream is consumed. */
    static Stream<String> damagedIn(Path database) {
        return Stream.of(Objects.requireNonNullElse(database.toFile().list(), new String[0]))
                .filter(name -> name.endsWith(".blob"))
                .sorted()
                .filter(name -> !isWhole(database.resolve(name)));
    }

    private static boolean isWhole(Path path) {
        try (FileChannel channel = FileChannel.open(path)) {
            ByteBuffer file = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size())
                    .order(ByteOrder.LITTLE_ENDIAN);
            int footer = file.limit() - FOOTER_BYTES;
            if (footer < HEADER_BYTES || file.getInt(0) != MAGIC || file.getInt(footer) != MAGIC) {
                return false;
            }
            for (int start = HEADER_BYTES; start < footer; ) {
                int content = start + RECORD_HEADER_BYTES;
                if (file.getInt(start + LENGTHS_BYTES) != LogRecords.checksum(file, start, start + LENGTHS_BYTES)) {
                    return false;
                }
                long length = file.getLong(start) + file.getLong(start + Long.BYTES);
                if (length < 0 || length > footer - content) {
                    return false;
                }
                start = content + (int) length;
                if (file.getInt(content - Integer.BYTES) != LogRecords.checksum(file, content, start)) {
                    return false;
                }
            }
            return true;
        } catch (IOException e) {
            // A compaction may just have deleted it.
            return Files.notExists(path);
        }
    }
}
