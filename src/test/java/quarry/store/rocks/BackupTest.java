package quarry.store.rocks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quarry.store.Backups.Backup;
import quarry.store.Batch;
import quarry.store.Family;
import quarry.store.StoreException;

class BackupTest {
    private static final byte[] KEY = {0, 1, 2};
    private static byte[] archive;

    @TempDir
    Path folder;

    private Path target;

    @BeforeAll
    static void backUp(@TempDir Path source) throws IOException {
        try (RocksStore store = open(source)) {
            put(store, Family.CHUNKS, "kept");
            put(store, Family.SPILL, "spilled");
            Backup backup = store.backups().take();
            put(store, Family.CHUNKS, "later");
            archive = readAll(backup);
        }
        assertThat(source.resolve("checkpoints")).isEmptyDirectory();
    }

    @BeforeEach
    void nameTarget() {
        target = folder.resolve("data");
    }

    @Test
    void aRestoredStoreIsAsAfterACrashAtTheTimeOfTheBackup() throws IOException {
        restore(archive);

        assertThat(target.resolve(Restore.MARKER)).isEmptyFile();
        assertThat(Files.getPosixFilePermissions(target.resolve("store")))
                .isEqualTo(PosixFilePermissions.fromString("rwx------"));
        try (RocksStore store = open(target)) {
            assertThat(get(store, Family.CHUNKS)).asString(UTF_8).isEqualTo("kept");
            assertThat(get(store, Family.SPILL)).isNull();
            assertThat(store.lastCrashMillis()).isPositive();
        }
    }

    @Test
    void theBackupOfAClusterMemberOpensAsASingleNode() throws IOException {
        try (MemberStore member = MemberStore.open(folder.resolve("member"), failure -> {})) {
            member.becomeMember("a-cluster");
            Batch replicated = new Batch();
            replicated.put(Family.CHUNKS, KEY, "written past the log".getBytes(UTF_8));
            member.write(1, List.of(replicated), new byte[1]);
            restore(readAll(member.local().backups().take()));
        }

        try (RocksStore store = open(target)) {
            assertThat(get(store, Family.CHUNKS)).asString(UTF_8).isEqualTo("written past the log");
        }
    }

    @Test
    void aCutArchiveIsRefusedAndLeavesNothing() throws IOException {
        for (int length : List.of(0, 10, archive.length / 2, archive.length - 100, archive.length - 1)) {
            assertRefused(Arrays.copyOf(archive, length), "cut short");
        }
    }

    @Test
    void aChangedByteIsRefusedOrChangesNoFile() throws IOException {
        restore(archive);
        Map<Path, Integer> sound = contentsOf(target);
        FileTrees.delete(target);
        int refusals = 0;
        // The closing directory is at the end, and gets the closest look.
        for (int fromEnd = 1; fromEnd <= archive.length; fromEnd += 7 + fromEnd / 30) {
            byte[] damaged = archive.clone();
            damaged[archive.length - fromEnd] ^= 1;
            try {
                restore(damaged);
                assertThat(contentsOf(target))
                        .as("byte %d from the end", fromEnd)
                        .isEqualTo(sound);
            } catch (StoreException e) {
                assertThat(e).hasMessageContaining("damaged");
                assertNoData();
                refusals++;
            }
            FileTrees.delete(target);
        }
        assertThat(refusals).isGreaterThan(100);
    }

    @Test
    void aPathThatLeavesTheFolderIsRefused() throws IOException {
        Path outside = folder.resolve("outside");
        for (String name : List.of("../../outside", "store/../../../outside", outside.toString(), "store/..")) {
            assertRefused(archiveOf("format=1", name), "is no file of a data folder");
            assertThat(outside).doesNotExist();
        }
    }

    @Test
    void aBackupOfANewerFormatIsRefused() throws IOException {
        assertRefused(archiveOf("format=99", "store/CURRENT"), "has format 99");
    }

    @Test
    void aFolderWithDataIsRefusedUntouched() throws IOException {
        open(target).close();
        Map<Path, Integer> before = contentsOf(target);

        assertThatThrownBy(() -> restore(archive)).hasMessageContaining("is not empty");

        assertThat(contentsOf(target)).isEqualTo(before);
    }

    @Test
    void whatAnInterruptedRestoreLeftDoesNotStopTheNext() throws IOException {
        Files.createDirectories(target.resolve("lost+found"));
        Files.writeString(
                Files.createDirectories(target.resolve("restoring/store")).resolve("CURRENT"), "half");

        restore(archive);

        assertThat(target.toFile().list())
                .containsExactlyInAnyOrder("lost+found", "lock", "identity", "store", Restore.MARKER);
    }

    @Test
    void aCheckpointOutlivesNeitherABrokenDownloadNorACrash() throws IOException {
        Path checkpoints = target.resolve("checkpoints");
        Files.writeString(
                Files.createDirectories(checkpoints.resolve("1/store")).resolve("000009.sst"), "left");

        try (RocksStore store = open(target)) {
            assertThat(checkpoints).doesNotExist();
            List<Backup> unread =
                    Stream.generate(store.backups()::take).limit(4).toList();
            assertThatThrownBy(store.backups()::take).hasMessageContaining("4 backups are under way");
            for (Backup backup : unread) {
                backup.nextPiece();
                backup.close();
            }
            assertThat(checkpoints).isEmptyDirectory();
        }
    }

    private void assertRefused(byte[] bytes, String reason) {
        assertThatThrownBy(() -> restore(bytes))
                .isInstanceOf(StoreException.class)
                .hasMessageContaining(reason);
        assertNoData();
    }

    private void assertNoData() {
        assertThat(target.toFile().list()).containsExactly("lock");
    }

    private void restore(byte[] bytes) throws IOException {
        Restore.run(Files.write(folder.resolve("backup.zip"), bytes), target);
    }

    private static byte[] readAll(Backup backup) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (backup) {
            while (!backup.isComplete()) {
                out.write(backup.nextPiece());
            }
        }
        return out.toByteArray();
    }

    private static byte[] archiveOf(String identity, String otherName) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(out)) {
            zip.putNextEntry(new ZipEntry("identity"));
            zip.write(identity.getBytes(UTF_8));
            zip.putNextEntry(new ZipEntry(otherName));
            zip.putNextEntry(new ZipEntry("quarry-backup"));
            zip.write(("identity\n" + otherName + "\n").getBytes(UTF_8));
        }
        return out.toByteArray();
    }

    private static Map<Path, Integer> contentsOf(Path root) throws IOException {
        Map<Path, Integer> hashes = new TreeMap<>();
        for (Path path : FileTrees.deepestFirst(root)) {
            hashes.put(path, Files.isDirectory(path) ? 0 : Arrays.hashCode(Files.readAllBytes(path)));
        }
        return hashes;
    }

    private static RocksStore open(Path data) {
        return RocksStore.open(data, failure -> {});
    }

    private static void put(RocksStore store, Family family, String value) {
        Batch batch = new Batch();
        batch.put(family, KEY, value.getBytes(UTF_8));
        CompletableFuture<Void> written = new CompletableFuture<>();
        store.write(batch, () -> written.complete(null));
        written.orTimeout(60, SECONDS).join();
    }

    private static byte[] get(RocksStore store, Family family) {
        CompletableFuture<byte[]> value = new CompletableFuture<>();
        store.read(reader -> value.complete(reader.get(family, KEY)));
        return value.orTimeout(60, SECONDS).join();
    }
}
