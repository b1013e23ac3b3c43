package quarry.store.rocks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import quarry.fuzz.FuzzTarget;
import quarry.fuzz.Refusals;
import quarry.message.ByteWriter;
import quarry.store.StoreException;

/** Restores an input as an archive, and an archive with right checksums whose names and contents are the input's parts. */
public final class RestoreFuzz implements FuzzTarget {
    private static final Refusals REFUSALS = Refusals.of(StoreException.class);

    private Path sandbox;

    @Override
    public List<byte[]> seeds() throws IOException {
        Path folder = Files.createTempDirectory("data");
        try (DataFolder data = DataFolder.claim(folder)) {
            data.markMember("id");
            Files.writeString(data.database().resolve("CURRENT"), "MANIFEST-000001\n");
        }
        Files.delete(folder.resolve(DataFolder.LOCK));
        ByteWriter archive = new ByteWriter();
        try (ArchivePacker packer = new ArchivePacker(folder)) {
            while (!packer.isComplete()) {
                archive.writeBytes(packer.nextPiece());
            }
        }
        List<byte[]> seeds = new ArrayList<>(FuzzTarget.texts(
                "identity~~format=1\n~~store/000001.sst~~table", "identity~~format=1\n~~store/../../../out~~text"));
        seeds.add(archive.finish());
        return seeds;
    }

    @Override
    public void start() throws IOException {
        sandbox = Files.createTempDirectory("sandbox");
    }

    @Override
    public void accept(byte[] input) throws Exception {
        restore(input);
        restore(archiveOf(FuzzTarget.parts(input)));
    }

    private static byte[] archiveOf(List<byte[]> parts) throws IOException {
        var bytes = new ByteArrayOutputStream();
        List<String> names = new ArrayList<>();
        try (var zip = new ZipOutputStream(bytes)) {
            for (int i = 0; i + 1 < parts.size(); i += 2) {
                String name = new String(parts.get(i), UTF_8);
                if (staysInSandbox(name) && !names.contains(name) && !name.equals(Archive.LIST)) {
                    names.add(name);
                    zip.putNextEntry(new ZipEntry(name));
                    zip.write(parts.get(i + 1));
                }
            }
            zip.putNextEntry(new ZipEntry(Archive.LIST));
            zip.write(Archive.listOf(names));
        }
        return bytes.toByteArray();
    }

    /** Even if the restore's own check should fail. */
    private static boolean staysInSandbox(String name) {
        return !name.startsWith("/") && name.split("\\.\\.", -1).length <= 4;
    }

    private void restore(byte[] archive) throws Exception {
        Path file = Files.write(sandbox.resolve("backup.zip"), archive);
        Path parent = sandbox.resolve("parent");
        Path target = parent.resolve("data");
        if (REFUSALS.run(() -> Restore.run(file, target))) {
            try (DataFolder restored = DataFolder.claim(target)) {
                assertThat(restored.isNew() || restored.isMember()).isFalse();
            }
        } else {
            assertThat(FileTrees.namesIn(target)).containsExactly(DataFolder.LOCK);
        }
        FileTrees.delete(target);
        assertThat(FileTrees.deepestFirst(sandbox)).containsExactly(parent, file, sandbox);
    }
}
