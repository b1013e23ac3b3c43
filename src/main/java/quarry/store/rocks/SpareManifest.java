package quarry.store.rocks;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.Optional;
import java.util.zip.CRC32C;
import quarry.message.BigEndian;
import quarry.message.BrokerException;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;

/**
 * A recent copy of the manifest, which is the only list of the store's files and is only ever appended to. RocksDB would
 * take one that is cut short for an older one, and delete the files that it no longer lists.
 */
@SuppressWarnings("ArrayRecordComponent")
record SpareManifest(String name, byte[] content) {
    private static final String FILE = "SPARE-MANIFEST";

    /** Takes the first bytes of a manifest, which must be synced. */
    static void write(Path database, String name, int size) throws IOException {
        ByteWriter copy = new ByteWriter(size).writeText(name);
        try (InputStream manifest = Files.newInputStream(database.resolve(name))) {
            copy.writeLongString(manifest.readNBytes(size));
        }
        copy.writeInt(checksum(copy.array(), copy.size()));
        Path draft = Files.write(database.resolve(FILE + ".new"), copy.finish());
        Files.move(draft, database.resolve(FILE), StandardCopyOption.ATOMIC_MOVE);
    }

    /** Nothing if the copy is itself damaged, as a power cut may leave it. */
    static Optional<SpareManifest> read(Path database) throws IOException {
        Path file = database.resolve(FILE);
        byte[] bytes = Files.exists(file) ? Files.readAllBytes(file) : new byte[0];
        int end = bytes.length - Integer.BYTES;
        if (end <= 0 || BigEndian.getInt(bytes, end) != checksum(bytes, end)) {
            return Optional.empty();
        }
        ByteReader copy = new ByteReader(bytes);
        try {
            return Optional.of(new SpareManifest(copy.readText(), copy.readLongString()))
                    .filter(spare -> spare.name.matches("MANIFEST-\\d+"));
        } catch (BrokerException malformed) {
            return Optional.empty();
        }
    }

    /** Whether the manifest of this name is still there, and no longer starts as this copy does. */
    boolean isContradictedIn(Path database) throws IOException {
        Path manifest = database.resolve(name);
        if (Files.notExists(manifest)) {
            return false;
        }
        try (InputStream in = Files.newInputStream(manifest)) {
            return !Arrays.equals(content, in.readNBytes(content.length));
        }
    }

    private static int checksum(byte[] bytes, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, length);
        return (int) crc.getValue();
    }
}
