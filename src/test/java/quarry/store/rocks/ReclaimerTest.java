package quarry.store.rocks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import java.util.function.IntPredicate;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.FlushOptions;
import org.rocksdb.RocksDBException;
import quarry.message.ByteWriter;
import quarry.store.Family;

class ReclaimerTest {

    private static final int VALUES = 512;
    private static final int VALUE_BYTES = 32 * 1024;

    private Database database;
    private Reclaimer reclaimer;

    @Test
    void queuesThatComeAndGoLeaveNoTablesBehind(@TempDir Path path) throws Exception {
        try (DataFolder folder = DataFolder.claim(path);
                Database opened = new Database(folder, Role.SINGLE_NODE);
                FlushOptions flushing = new FlushOptions();
                Reclaimer running = new Reclaimer(opened, new Reserve(path), failure -> {
                    throw failure;
                })) {
            for (int i = 0; i < 20; i++) {
                opened.rocks().deleteRange(opened.handle(Family.SPILL), key(2 * i), key(2 * i + 1));
                running.noteRangeDelete(Family.SPILL);
                opened.rocks().flush(flushing, opened.handles());
            }

            Awaitility.await().atMost(Duration.ofSeconds(30)).untilAsserted(() -> {
                running.run();
                assertThat(opened.rocks().getLiveFilesMetaData()).hasSizeLessThan(4);
            });
        }
    }

    @Test
    void spaceReturnsEvenWhenWhatIsDeletedLiesBetweenWhatIsKept(@TempDir Path path) throws Exception {
        try (DataFolder folder = DataFolder.claim(path);
                Database opened = new Database(folder, Role.SINGLE_NODE);
                Reclaimer running = new Reclaimer(opened, new Reserve(path), failure -> {
                    throw failure;
                })) {
            database = opened;
            reclaimer = running;
            for (int i = 0; i < VALUES; i++) {
                database.rocks().put(database.handle(Family.CHUNKS), key(i), value(i));
                reclaimer.notePut(Family.CHUNKS);
            }

            delete(i -> i % 2 == 1);
            awaitFilesOfAbout(VALUES / 2);

            // The first compaction has moved the rest into a blob file, of which an eighth of all now stays alive.
            delete(i -> i % 2 == 0 && i % 8 != 0);
            awaitFilesOfAbout(VALUES / 8);
            assertThat(database.get(Family.CHUNKS, key(8))).isEqualTo(value(8));

            delete(i -> i % 8 == 0);
            awaitFilesOfAbout(0);
        }
    }

    private void delete(IntPredicate doomed) throws RocksDBException {
        for (int i = 0; i < VALUES; i++) {
            if (doomed.test(i)) {
                database.rocks().delete(database.handle(Family.CHUNKS), key(i));
                reclaimer.noteDelete(Family.CHUNKS);
            }
        }
    }

    private void awaitFilesOfAbout(long values) {
        await().untilAsserted(() -> {
            reclaimer.run();
            assertThat(database.fileBytes(Family.CHUNKS)).isBetween(values * VALUE_BYTES, (values + 2) * VALUE_BYTES);
        });
    }

    private static byte[] key(int index) {
        return new ByteWriter().writeInt(index).finish();
    }

    private static byte[] value(int index) {
        byte[] value = new byte[VALUE_BYTES];
        new Random(index).nextBytes(value);
        return value;
    }
}
