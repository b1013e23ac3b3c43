package quarry.cluster.ratis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static quarry.cluster.ratis.TestCluster.eventually;
import static quarry.cluster.ratis.TestCluster.insist;
import static quarry.cluster.ratis.TestNode.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quarry.cluster.Cluster;
import quarry.store.Family;
import quarry.store.rocks.FileTrees;
import quarry.store.rocks.Restore;
import quarry.store.rocks.RocksStore;

class MembershipTest {
    private static final byte[] VALUE = {1, 2, 3};

    @TempDir
    private Path folder;

    private TestCluster cluster;

    @BeforeEach
    void prepare() {
        cluster = new TestCluster(folder);
    }

    @AfterEach
    void stop() {
        cluster.close();
    }

    private void fill() {
        cluster.define("a", "orders");
        cluster.write(1, "message", VALUE);
    }

    private void assertFilled(String name) {
        await(cluster.node(name).joined);
        cluster.assertHolds(name, 1, Map.of("message", VALUE));
        eventually()
                .untilAsserted(() -> assertThat(cluster.node(name).definitions).contains("orders"));
    }

    /** An election gives another refusal first. */
    private static void assertRefused(Supplier<CompletableFuture<?>> request, String reason) {
        eventually()
                .untilAsserted(
                        () -> assertThatThrownBy(() -> await(request.get())).hasMessageContaining(reason));
    }

    private void runAsSingleNode(String name) {
        try (RocksStore store = RocksStore.open(cluster.folderOf(name), failure -> {})) {
            store.write(TestNode.put(Family.DEFINITIONS, 0, "orders", VALUE), () -> {});
            store.write(TestNode.put(Family.CHUNKS, 1, "message", VALUE), () -> {});
        }
    }

    private List<Path> setAsideIn(String name) throws IOException {
        try (Stream<Path> files = Files.list(cluster.folderOf(name))) {
            return files.filter(file -> file.getFileName().toString().startsWith("set-aside-"))
                    .toList();
        }
    }

    @Test
    void aClusterFormsOnlyOnceItsLastNodeIsThereAndSurvivesARestartOfAll() {
        cluster.start("c", "abc");
        Cluster first = cluster.start("a", "abc").cluster;
        assertThat(await(first.status()).members()).isEmpty();
        cluster.start("b", "abc");
        cluster.awaitSettled("abc");
        assertThat(first.members()).containsExactly("a", "b", "c");
        assertThat(first.dataGroups()).containsExactly(1, 2, 3);
        fill();

        List.of("a", "b", "c").forEach(cluster::stop);
        assertThatThrownBy(() -> runAsSingleNode("a")).hasMessageContaining("belongs to a cluster");
        cluster.start("b", "abc");
        cluster.start("c", "abc");
        assertFilled("b");
        assertFilled("c");
    }

    @Test
    void aNodeThatLostItsFolderItsLogOrItsStoreIsRebuilt() throws IOException {
        cluster.form("abc");
        fill();

        cluster.stop("a");
        FileTrees.delete(cluster.folderOf("a"));
        cluster.start("a", "abc");
        cluster.awaitSettled("abc");

        cluster.stop("b");
        for (Segment segment : new MemberFolder(cluster.folderOf("b")).logOf(1).segments()) {
            Files.delete(segment.path());
        }
        cluster.start("b", "abc");
        cluster.awaitSettled("abc");

        cluster.stop("c");
        Files.writeString(cluster.folderOf("c").resolve("store/CURRENT"), "nonsense");
        cluster.start("c", "abc");
        cluster.awaitSettled("abc");

        List.of("a", "b", "c").forEach(this::assertFilled);
        assertThat(setAsideIn("b"))
                .singleElement()
                .satisfies(aside -> assertThat(aside.resolve("store")).isNotEmptyDirectory());
        assertThat(setAsideIn("c")).hasSize(1);
    }

    @Test
    void aSingleNodeGrowsIntoAClusterThatRefusesAnotherNodesData() {
        runAsSingleNode("b");
        cluster.form("abc");
        List.of("a", "b", "c").forEach(this::assertFilled);
        eventually()
                .untilAsserted(
                        () -> assertThat(cluster.node("a").cluster.dataGroups()).containsExactly(1, 2, 3));

        runAsSingleNode("d");
        assertThatThrownBy(() -> await(cluster.start("d", "abcd").joined)).hasMessageContaining("holds other data");
        cluster.stop("d");
        runAsSingleNode("d");
    }

    @Test
    void aMemberOfAnotherClusterIsRefusedAndKeepsItsData() {
        cluster.form("ab");
        cluster.form("x");
        cluster.write(1, "theirs", VALUE);
        cluster.define("x", "ours");
        assertRefused(
                () -> cluster.node("a")
                        .cluster
                        .addNode("x", cluster.addressOf("x").toString()),
                "holds data");

        cluster.stop("x");
        assertThat(await(cluster.start("x", "abx").failure)).hasMessageContaining("holds other data");
        cluster.stop("x");

        await(cluster.start("x", "x").joined);
        assertThat(cluster.node("x").definitions).containsExactly("ours");
        assertThat(cluster.node("a").cluster.members()).containsExactly("a", "b");
    }

    @Test
    void aNodeIsAddedWhenAskedForAndStaysOutOnceRemoved() throws IOException {
        cluster.form("ab");
        fill();
        Cluster asked = cluster.node("b").cluster;
        assertRefused(() -> asked.addNode("c", cluster.addressOf("c").toString()), "cannot reach node c");
        assertRefused(() -> asked.removeNode("c"), "no node named c");

        TestNode added = cluster.start("c", "abc");
        insist(() -> asked.addNode("c", cluster.addressOf("c").toString()));
        assertThat(asked.dataGroups()).containsExactly(1, 2, 3);
        assertFilled("c");

        insist(() -> added.cluster.removeNode("a"));
        assertThat(await(cluster.node("a").failure)).hasMessageContaining("was removed");
        cluster.stop("a");
        cluster.awaitSettled("bc");
        assertThat(asked.dataGroups()).containsExactly(1, 2, 3);

        FileTrees.delete(cluster.folderOf("a"));
        TestNode wiped = cluster.start("a", "abc");
        eventually()
                .during(Duration.ofMillis(1500))
                .until(() -> !asked.members().contains("a"));
        insist(() -> asked.addNode("a", cluster.addressOf("a").toString()));
        assertFilled(wiped.name);
    }

    @Test
    void aBackupRejoinsItsClusterAsANewMemberOrFoundsANewOne() throws IOException {
        cluster.form("abc");
        fill();
        cluster.write(3, "in another group", VALUE);
        insist(cluster.node("a").cluster::catchUpWithEveryGroup);
        Path archive = folder.resolve("backup.zip");
        try (var out = Files.newOutputStream(archive);
                var backup = await(cluster.node("a").cluster.store()).backups().take()) {
            while (!backup.isComplete()) {
                out.write(backup.nextPiece());
            }
        }
        cluster.write(2, "after the backup", VALUE);

        cluster.stop("a");
        FileTrees.delete(cluster.folderOf("a"));
        Restore.run(archive, cluster.folderOf("a"));
        await(cluster.start("a", "abc").joined);
        cluster.assertHolds("a", 2, Map.of("after the backup", VALUE));
        List.of("a", "b", "c").forEach(cluster::stop);

        Restore.run(archive, cluster.folderOf("y"));
        cluster.form("xy");
        assertFilled("x");
        cluster.assertHolds("x", 3, Map.of("in another group", VALUE));
    }

    @Test
    void beyondFiveNodesEachGroupKeepsFiveCopies() {
        cluster.form("abcde");
        cluster.write(2, "message", VALUE);
        cluster.assertHolds("a", 2, Map.of("message", VALUE));

        cluster.start("f", "af");
        insist(() ->
                cluster.node("a").cluster.addNode("f", cluster.addressOf("f").toString()));
        cluster.awaitSettled("abcdef");
        cluster.assertHolds("f", 2, Map.of("message", VALUE));
        cluster.assertHolds("a", 2, Map.of());
    }
}
