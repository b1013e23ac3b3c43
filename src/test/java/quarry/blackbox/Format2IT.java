package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quarry.store.rocks.RocksStore;

/** The folder of a single node of format 2, which was killed during a commit, opens whole. */
@QuarryOnly
class Format2IT extends Format2Folder {
    private static final String ARCHIVE = "/format-2/node.zip";

    @AutoClose
    private final BrokerProcess broker = new BrokerProcess();

    @Override
    List<BrokerProcess> nodes() {
        return List.of(broker);
    }

    @BeforeAll
    void start() throws IOException {
        unpack(ARCHIVE, "", broker.dataFolder());
        broker.port("MQTT");
        client = broker.start();
        guest = broker.http();
    }

    @Test
    void itHoldsEveryKindOfRecordButThoseOfAClustersNode(@TempDir Path folder) throws Exception {
        assertThat(unpack(ARCHIVE, "", folder).resolve("identity")).content().startsWith("format=2\n");
        assertThat(folder.resolve("store")).isDirectoryContaining("glob:**.blob");
        try (var store = RocksStore.open(folder, Throwable::printStackTrace)) {
            assertThat(StoredKeys.of(store).missingKinds()).containsExactly("NODE", "DOOM");
        }
    }
}
