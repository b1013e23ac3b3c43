package quarry.salvage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quarry.store.Batch;
import quarry.store.Family;
import quarry.store.Keys;
import quarry.store.StoreException;
import quarry.store.rocks.RocksStore;

/** A store as a crash leaves it, with several logs, of which the manifest knows all but the last. */
class SalvageTest {
    @TempDir
    Path folder;

    private final List<String> report = new ArrayList<>();
    private Path crashed;

    @BeforeEach
    void crashWhileBusy() throws Exception {
        crashed = folder.resolve("crashed");
        Path live = folder.resolve("live");
        try (RocksStore store = RocksStore.open(live, failure -> {})) {
            for (int i = 0; i < 24; i++) {
                Batch batch = new Batch();
                batch.put(Family.TRANSACTIONS, Keys.inGroup(1).writeLong(i).finish(), new byte[1 << 18]);
                batch.requireSync();
                var written = new CompletableFuture<Boolean>();
                store.write(batch, () -> written.complete(true));
                written.join();
            }
            await().until(() -> !filesIn(live, ".sst").isEmpty());
            // By then the spare manifest has been renewed too, and no file changes any more.
            await().during(Duration.ofMillis(1500))
                    .until(() -> filesIn(live, ".log").size() > 1);
            await().until(() -> new ProcessBuilder("cp", "-aT", live.toString(), crashed.toString())
                            .start()
                            .waitFor()
                    == 0);
        }
    }

    private static List<Path> filesIn(Path dataFolder, String ending) throws IOException {
        try (Stream<Path> files = Files.list(dataFolder.resolve("store"))) {
            return files.filter(file -> file.toString().endsWith(ending))
                    .sorted()
                    .toList();
        }
    }

    @Test
    void logsThatAreWholeAreNoLoss() {
        Salvage.run(crashed, folder.resolve("new"), report::add);

        assertThat(report).isNotEmpty().noneMatch(line -> line.contains("lost"));
    }

    @Test
    void anEarlierLogThatIsCutShortIsNoticedAndReported() throws IOException {
        Path log = filesIn(crashed, ".log").get(0);
        Files.write(log, Arrays.copyOf(Files.readAllBytes(log), 10));

        assertThatThrownBy(() -> RocksStore.open(crashed, failure -> {}))
                .isInstanceOfSatisfying(
                        StoreException.class,
                        failure -> assertThat(failure.isDamage()).isTrue());
        assertThat(Salvage.run(crashed, folder.resolve("new"), report::add)).isFalse();
        assertThat(report).anyMatch(line -> line.startsWith("writes are lost"));
    }
}
