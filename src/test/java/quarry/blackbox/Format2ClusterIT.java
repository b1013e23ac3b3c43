package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import quarry.store.rocks.MemberStore;

/** The folders of three members of format 2, which were killed together, open whole. */
@QuarryOnly
class Format2ClusterIT extends Format2Folder {
    private static final String ARCHIVE = "/format-2/cluster.zip";
    private static final int SIZE = 3;

    @AutoClose
    private final ClusterProcesses cluster = new ClusterProcesses(SIZE);

    @Override
    List<BrokerProcess> nodes() {
        return IntStream.range(0, SIZE).mapToObj(cluster::node).toList();
    }

    @BeforeAll
    void start() throws IOException {
        for (int node = 0; node < SIZE; node++) {
            unpack(
                    ARCHIVE,
                    ClusterProcesses.nameOf(node) + "/",
                    cluster.node(node).dataFolder());
        }
        cluster.node(0).port("MQTT");
        client = cluster.start().client(0);
        guest = cluster.http(0);
    }

    /**
     * So what the other tests find in the queue {@code logged} comes from the Raft logs, where the tombstones and
     * transactions are too. The mark of a queue that deletes itself lasts only moments, and is nowhere.
     */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void eachStoreLacksTheLastEntriesOfItsLogs(int node, @TempDir Path folder) throws Exception {
        unpack(ARCHIVE, ClusterProcesses.nameOf(node) + "/", folder);
        try (var store = MemberStore.open(folder, Throwable::printStackTrace)) {
            StoredKeys keys = StoredKeys.of(store.local());
            assertThat(keys.hasDefinition("classic")).isTrue();
            assertThat(keys.hasDefinition("logged")).isFalse();
            assertThat(keys.missingKinds()).containsExactly("TOMBSTONE", "DOOM", "TRANSACTION");
        }
    }
}
