package quarry.store.rocks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;
import quarry.fuzz.FuzzTarget;
import quarry.fuzz.Refusals;
import quarry.message.ByteWriter;
import quarry.store.StoreException;

/** Reads an input as each file that Quarry itself reads in a data folder: as it is, and with right checksums. */
public final class StoreFilesFuzz implements FuzzTarget {
    private static final Refusals REFUSALS = Refusals.of(StoreException.class);
    private static final int BLOB_MAGIC = 2_395_959;

    private Path folder;
    private Path database;

    @Override
    public List<byte[]> seeds() throws IOException {
        start();
        Path manifest = Files.write(database.resolve("MANIFEST-000001"), new byte[0]);
        LogRecords.append(manifest, "change".getBytes(UTF_8));
        SpareManifest.write(database, "MANIFEST-000001", 13);
        byte[] spare = Files.readAllBytes(database.resolve("SPARE-MANIFEST"));
        new SyncedMark(database).set(70_000);
        List<byte[]> seeds = List.of(
                Files.readAllBytes(manifest),
                Arrays.copyOf(spare, spare.length - Integer.BYTES),
                Files.readAllBytes(database.resolve("SYNCED")),
                "format=2\ncluster-id=a\nmember=true\n".getBytes(UTF_8),
                "format=1\ncluster-id=é\n".getBytes(ISO_8859_1),
                new ByteWriter().writeText("../identity").writeInt(0).finish(),
                blobLengths(1, 2),
                blobLengths(-32, 0));
        FileTrees.delete(folder);
        return seeds;
    }

    private static byte[] blobLengths(long key, long value) {
        return ByteBuffer.allocate(35)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(key)
                .putLong(value)
                .array();
    }

    @Override
    public void start() throws IOException {
        folder = Files.createTempDirectory("data");
        database = Files.createDirectory(folder.resolve(DataFolder.DATABASE));
    }

    @Override
    public void accept(byte[] input) throws Exception {
        Files.write(database.resolve("000002.log"), input);
        assertThat(LogRecords.findDamage(database)).hasSizeLessThan(2);
        Files.write(database.resolve("SYNCED"), input);
        assertThat(SyncedMark.read(database)).isNotNegative();
        readSpare(new ByteWriter().writeBytes(input).writeInt((int) crc(input)).finish());
        Files.write(database.resolve("000003.blob"), blobAround(input));
        assertThat(BlobFiles.damagedIn(database)).hasSizeLessThan(2);
        readIdentity(input);
        readIdentity((new String(input, ISO_8859_1) + "checksum=" + crc(input) + "\n").getBytes(ISO_8859_1));
    }

    private static long crc(byte[] bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes);
        return crc.getValue();
    }

    private void readSpare(byte[] content) throws IOException {
        Files.write(database.resolve("SPARE-MANIFEST"), content);
        SpareManifest spare = SpareManifest.read(database).orElse(null);
        if (spare != null) {
            assertThat(database.resolve(spare.name()).normalize().getParent()).isEqualTo(database);
        }
    }

    /** The input is the file's one record. */
    private static byte[] blobAround(byte[] record) {
        int footer = 30 + record.length;
        ByteBuffer file = ByteBuffer.allocate(footer + 32).order(ByteOrder.LITTLE_ENDIAN);
        file.putInt(0, BLOB_MAGIC).put(30, record).putInt(footer, BLOB_MAGIC);
        if (record.length >= 32) {
            file.putInt(54, LogRecords.checksum(file, 30, 54)).putInt(58, LogRecords.checksum(file, 62, footer));
        }
        return file.array();
    }

    /** A folder that is taken must still open when it has been brought to the latest format. */
    private void readIdentity(byte[] content) throws Exception {
        Files.write(folder.resolve(DataFolder.IDENTITY), content);
        DataFolder claimed = REFUSALS.read(() -> DataFolder.claim(folder)).orElse(null);
        if (claimed != null) {
            try (claimed) {
                claimed.markSetUp();
            }
            try (DataFolder again = DataFolder.claim(folder)) {
                assertThat(again.clusterId()).isEqualTo(claimed.clusterId());
            }
        }
    }
}
