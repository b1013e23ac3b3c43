package quarry.store.rocks;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.zip.CRC32C;

/**
 * The framing of RocksDB's logs and manifest, whose errors name no file and for which its Java library has no tools.
 *
 * <pre>
 * blocks of 32 KiB, each with whole records: masked CRC (32 bits) | length (16) | type (8) | content
 * </pre>
 */
final class LogRecords {
    private static final int BLOCK_BYTES = 32 * 1024;
    private static final int HEADER_BYTES = 7;
    private static final int TYPE_OFFSET = 6;
    private static final byte WHOLE_RECORD = 1;
    private static final int CRC_MASK = 0xa282ead8;

    private LogRecords() {}

    /** Such as "000012.log at byte 4096", for each block with a wrong checksum. A record that is cut short is none. */
    static List<String> findDamage(Path database) throws IOException {
        List<String> places = new ArrayList<>();
        for (String name : FileTrees.namesIn(database)) {
            if (name.endsWith(".log") || name.startsWith("MANIFEST-")) {
                ByteBuffer file = ByteBuffer.wrap(Files.readAllBytes(database.resolve(name)))
                        .order(ByteOrder.LITTLE_ENDIAN);
                for (int block = 0; block < file.limit(); block += BLOCK_BYTES) {
                    firstDamageIn(file, block).ifPresent(offset -> places.add(name + " at byte " + offset));
                }
            }
        }
        return places;
    }

    private static OptionalInt firstDamageIn(ByteBuffer file, int block) {
        int blockEnd = Math.min(block + BLOCK_BYTES, file.limit());
        for (int start = block; start + HEADER_BYTES <= blockEnd; ) {
            int end = start + HEADER_BYTES + Short.toUnsignedInt(file.getShort(start + Integer.BYTES));
            boolean isPadding = end == start + HEADER_BYTES && file.get(start + TYPE_OFFSET) == 0;
            if (isPadding || (end > blockEnd && blockEnd == file.limit())) {
                break;
            }
            if (end > blockEnd || file.getInt(start) != checksum(file, start + TYPE_OFFSET, end)) {
                return OptionalInt.of(start);
            }
            start = end;
        }
        return OptionalInt.empty();
    }

    /** In a block of its own, so that it need not be split. */
    static void append(Path file, byte[] content) throws IOException {
        int start = Math.floorMod(-Files.size(file), BLOCK_BYTES);
        ByteBuffer record =
                ByteBuffer.allocate(start + HEADER_BYTES + content.length).order(ByteOrder.LITTLE_ENDIAN);
        record.position(start + Integer.BYTES)
                .putShort((short) content.length)
                .put(WHOLE_RECORD)
                .put(content);
        record.putInt(start, checksum(record, start + TYPE_OFFSET, record.limit()));
        Files.write(file, record.array(), StandardOpenOption.APPEND);
    }

    static int checksum(ByteBuffer bytes, int from, int to) {
        CRC32C crc = new CRC32C();
        crc.update(bytes.slice(from, to - from));
        return Integer.rotateRight((int) crc.getValue(), 15) + CRC_MASK;
    }
}
