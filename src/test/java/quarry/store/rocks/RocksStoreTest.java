package quarry.store.rocks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static quarry.Seeds.bytes;
import static quarry.Seeds.oneOf;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quarry.Seeds;
import quarry.store.Batch;
import quarry.store.Family;
import quarry.store.Keys;
import quarry.store.MemoryStore;
import quarry.store.StoreException;
import quarry.store.StoreReader;

class RocksStoreTest {
    private static final byte[] KEY = {0, 1, 2};

    @TempDir
    Path folder;

    private final CompletableFuture<Object> failure = new CompletableFuture<>();

    @Test
    void holdsWhatSortedMapsHoldAndDropsOnlyTheSpillWhenReopened() {
        Seeds.check(2, random -> {
            Path data = folder.resolve("data" + random.nextLong());
            MemoryStore expected = new MemoryStore();
            for (int run = 0; run < 3; run++) {
                try (RocksStore store = open(data)) {
                    assertThat(read(store, RocksStoreTest::contents)).isEqualTo(contents(expected));
                    for (int round = 0; round < 10; round++) {
                        List<Batch> batches = Stream.generate(() -> someChanges(random))
                                .limit(5)
                                .toList();
                        batches.forEach(batch -> batch.applyTo(expected));
                        write(store, batches);
                        assertThat(read(store, RocksStoreTest::contents)).isEqualTo(contents(expected));
                    }
                }
                expected.entries(Family.SPILL).clear();
            }
        });
    }

    @Test
    void aCrashKeepsWhatWasSyncedAndIsRememberedAcrossCleanRestarts() throws IOException {
        Path crashed = crashAfterWriting("first");
        long crashMillis;
        try (RocksStore store = open(crashed)) {
            crashMillis = store.lastCrashMillis();
            assertThat(crashMillis).isPositive();
            assertThat(valueIn(store)).isEqualTo("first");
        }
        try (RocksStore store = open(crashed);
                RocksStore neverCrashed = open(folder.resolve("live"))) {
            assertThat(store.lastCrashMillis()).isEqualTo(crashMillis);
            assertThat(neverCrashed.lastCrashMillis()).isZero();
        }
    }

    @Test
    void aFlippedByteInTheLogIsRefusedByName() throws IOException {
        Path crashed = crashAfterWriting("first", "damaged", "last");
        Path log = logIn(crashed);
        byte[] bytes = Files.readAllBytes(log);
        bytes[new String(bytes, ISO_8859_1).indexOf("damaged")] ^= 1;
        Files.write(log, bytes);

        assertThatThrownBy(() -> open(crashed))
                .isInstanceOf(StoreException.class)
                .hasMessageContainingAll(crashed.toString(), "checksum mismatch");
    }

    @Test
    void aWriteThatACrashCutShortIsDroppedAndTheRestKept() throws IOException {
        Path crashed = crashAfterWriting("first", "torn");
        Path log = logIn(crashed);
        byte[] bytes = Files.readAllBytes(log);
        Files.write(log, Arrays.copyOf(bytes, new String(bytes, ISO_8859_1).indexOf("torn")));
        assertThatThrownBy(() -> open(crashed)).hasMessageContaining("has lost the last 1 changes that were synced");

        // A write that a crash has torn was never marked as synced.
        Files.delete(crashed.resolve("store/SYNCED"));

        try (RocksStore store = open(crashed)) {
            assertThat(valueIn(store)).isEqualTo("first");
        }
    }

    @Test
    void aFolderInUseIsRefused() {
        RocksStore first = open(folder);
        try (first) {
            assertThatThrownBy(() -> open(folder)).hasMessageContaining("another broker is using it");
        }
    }

    @Test
    void aNewerFormatIsRefused() throws IOException {
        Files.writeString(folder.resolve("identity"), "format=" + (DataFolder.FORMAT_VERSION + 1));

        assertThatThrownBy(() -> open(folder)).hasMessageContaining("newer than");
        assertThat(folder.resolve("store")).doesNotExist();
    }

    private RocksStore open(Path data) {
        return RocksStore.open(data, failure::completeExceptionally);
    }

    /** Syncs each value in turn, and copies the files while the store is open, which is what a crash leaves. */
    private Path crashAfterWriting(String... values) throws IOException {
        Path live = folder.resolve("live");
        Path crashed = folder.resolve("crashed");
        try (RocksStore store = open(live)) {
            for (String value : values) {
                Batch batch = new Batch();
                batch.put(Family.CHUNKS, KEY, value.getBytes(ISO_8859_1));
                batch.requireSync();
                write(store, List.of(batch));
            }
            try (Stream<Path> files = Files.walk(live)) {
                for (Path file : files.toList()) {
                    Files.copy(file, crashed.resolve(live.relativize(file)));
                }
            }
        }
        return crashed;
    }

    private String valueIn(RocksStore store) {
        return read(store, reader -> new String(reader.get(Family.CHUNKS, KEY), ISO_8859_1));
    }

    private static Path logIn(Path data) throws IOException {
        try (Stream<Path> files = Files.list(data.resolve("store"))) {
            return files.filter(file -> file.toString().endsWith(".log"))
                    .max(Path::compareTo)
                    .orElseThrow();
        }
    }

    private void write(RocksStore store, List<Batch> batches) {
        List<CompletableFuture<Void>> written = new ArrayList<>();
        for (Batch batch : batches) {
            CompletableFuture<Void> done = new CompletableFuture<>();
            store.write(batch, () -> done.complete(null));
            written.add(done);
        }
        written.forEach(this::await);
    }

    private <T> T read(RocksStore store, Function<StoreReader, T> query) {
        CompletableFuture<T> result = new CompletableFuture<>();
        store.read(reader -> result.complete(query.apply(reader)));
        return await(result);
    }

    private <T> T await(CompletableFuture<T> result) {
        CompletableFuture.anyOf(result, failure).orTimeout(60, SECONDS).join();
        return result.join();
    }

    private static Batch someChanges(Random random) {
        Batch batch = new Batch();
        for (int count = random.nextInt(10); count > 0; count--) {
            Family family = oneOf(random, Family.values());
            byte[] key = {0, 1, oneOf(random, 0, 1, 0x80, 0xFF).byteValue(), (byte) random.nextInt(3)};
            switch (random.nextInt(8)) {
                case 0 -> batch.deleteRange(family, key, Keys.after(Arrays.copyOf(key, 3)));
                case 1, 2 -> batch.delete(family, key);
                default -> batch.put(family, key, bytes(random, oneOf(random, 10, 10_000)));
            }
        }
        if (random.nextInt(5) == 0) {
            batch.requireSync();
        }
        return batch;
    }

    private static List<String> contents(StoreReader reader) {
        List<String> entries = new ArrayList<>();
        for (Family family : Family.values()) {
            reader.forEachWithPrefix(
                    family,
                    new byte[] {0, 1},
                    (key, value) ->
                            entries.add(family + " " + HexFormat.of().formatHex(key) + " " + Arrays.hashCode(value)));
        }
        return entries;
    }
}
