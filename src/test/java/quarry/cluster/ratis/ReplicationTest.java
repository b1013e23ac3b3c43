package quarry.cluster.ratis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static quarry.cluster.ratis.TestCluster.eventually;
import static quarry.cluster.ratis.TestCluster.insist;
import static quarry.cluster.ratis.TestNode.await;
import static quarry.cluster.ratis.TestNode.put;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quarry.SteadyLeaders;
import quarry.cluster.ClusterException;
import quarry.store.Batch;
import quarry.store.Family;
import quarry.store.Store;
import quarry.store.rocks.FileTrees;

class ReplicationTest implements SteadyLeaders.Fixture {
    private static final int MIB = 1024 * 1024;

    @TempDir
    private Path folder;

    private TestCluster cluster;

    @BeforeEach
    void form() throws IOException {
        cluster = new TestCluster(Files.createTempDirectory(folder, null));
        cluster.form("abc");
        // Otherwise a hand-over is still to come.
        eventually()
                .until(() -> IntStream.rangeClosed(1, 3)
                        .allMatch(group -> cluster.node("abc".substring(group - 1, group))
                                .led
                                .containsKey(group)));
    }

    @Override
    public long depositions() {
        return cluster.depositions.get();
    }

    @Override
    public void calmDown() throws InterruptedException {
        Thread.sleep(2 * RaftTuning.MAX_ELECTION_MILLIS);
    }

    @Override
    public void startOver() throws IOException {
        stop();
        form();
    }

    @AfterEach
    void stop() {
        cluster.close();
    }

    private static byte[] noise(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return bytes;
    }

    @Test
    @SteadyLeaders
    void batchesOfAnySizeReachEveryNodeAndAreAnsweredInOrderWhileSpillsStayWithTheLeader() {
        TestNode leader = cluster.leaderOf(1);
        Store store = leader.led.get(1);
        Map<String, byte[]> expected = Map.of("large", noise(20 * MIB + 1), "small", noise(3));
        List<Batch> batches = List.of(
                put(Family.CHUNKS, 1, "large", expected.get("large")),
                put(Family.SPILL, 1, "spilled", noise(5)),
                new Batch(),
                put(Family.CHUNKS, 1, "small", expected.get("small")));
        List<Integer> answered = new CopyOnWriteArrayList<>();
        IntStream.range(0, batches.size()).forEach(i -> store.write(batches.get(i), () -> answered.add(i)));

        eventually().untilAsserted(() -> assertThat(answered).containsExactly(0, 1, 2, 3));
        assertThat(leader.read(Family.CHUNKS, 1)).containsOnlyKeys("large", "small");
        for (String name : List.of("a", "b", "c")) {
            cluster.assertHolds(name, 1, expected);
            assertThat(cluster.node(name).read(Family.SPILL, 1)).hasSize(name.equals(leader.name) ? 1 : 0);
        }

        int attempts = insist(() -> cluster.node("b").cluster.propose(("wide" + " ".repeat(3 * MIB)).getBytes(UTF_8)));
        for (String name : List.of("a", "b", "c")) {
            insist(cluster.node(name).cluster::catchUp);
            assertThat(cluster.node(name).definitions).containsOnly("wide").hasSizeBetween(1, attempts);
        }
    }

    @Test
    @SteadyLeaders
    void aNewLeaderHasEveryAcknowledgedBatchAndNoGapWhileAMinorityAcknowledgesNothing() {
        TestNode first = cluster.leaderOf(1);
        Store store = first.led.get(1);
        AtomicInteger acknowledged = new AtomicInteger();
        for (int i = 0; i < 300; i++) {
            store.write(put(Family.CHUNKS, 1, "%03d".formatted(i), noise(100_000)), acknowledged::incrementAndGet);
        }
        eventually().until(() -> acknowledged.get() > 0);
        cluster.stop(first.name);

        TestNode second = cluster.leaderOf(1);
        List<String> kept = List.copyOf(second.read(Family.CHUNKS, 1).keySet());
        assertThat(kept)
                .hasSizeGreaterThanOrEqualTo(acknowledged.get())
                .isEqualTo(IntStream.range(0, kept.size())
                        .mapToObj("%03d"::formatted)
                        .toList());

        Store lonely = second.led.get(1);
        cluster.stop("abc".replace(first.name, "").replace(second.name, ""));
        AtomicBoolean acknowledgedAlone = new AtomicBoolean();
        lonely.write(put(Family.CHUNKS, 1, "alone", noise(1)), () -> acknowledgedAlone.set(true));
        assertThatThrownBy(() -> await(second.cluster.catchUp())).hasCauseInstanceOf(ClusterException.class);
        eventually().until(second.led::isEmpty);
        assertThat(acknowledgedAlone).isFalse();

        cluster.start(first.name, "abc");
        cluster.write(1, "together", noise(1));
    }

    @Test
    @SteadyLeaders
    void aDrainedNodeHandsOverEveryGroupAndGetsItsOwnBackAfterwards() {
        TestNode node = cluster.leaderOf(2);
        node.led.get(2).write(put(Family.SPILL, 2, "spilled", noise(5)), () -> {});
        await(node.cluster.stopLeading());

        assertThat(node.events).containsSubsequence("began 2", "ending 2", "ended 2");
        assertThat(node.led).isEmpty();
        assertThat(node.cluster.leadsDefinitions()).isFalse();
        cluster.write(2, "meanwhile", noise(1));

        node.cluster.resumeLeading();
        eventually().until(() -> node.led.containsKey(2));
        assertThat(node.read(Family.CHUNKS, 2)).containsOnlyKeys("meanwhile");
        assertThat(node.read(Family.SPILL, 2)).isEmpty();
    }

    @Test
    @SteadyLeaders
    void theLogIsTrimmedWithoutADeadNodeWhichThenCatchesUpFromASnapshotUnderLoad() {
        Map<String, byte[]> expected = new TreeMap<>();
        cluster.write(1, "deleted meanwhile", noise(1));
        cluster.assertHolds("c", 1, Map.of("deleted meanwhile", noise(1)));
        cluster.stop("c");

        Batch deletion = new Batch();
        deletion.delete(Family.CHUNKS, TestNode.key(1, "deleted meanwhile"));
        cluster.leaderOf(1).led.get(1).write(deletion, () -> {});
        for (int i = 0; i < 14; i++) {
            expected.put("backlog " + i, noise(4 * MIB + i));
            cluster.write(1, "backlog " + i, expected.get("backlog " + i));
        }
        eventually()
                .until(() -> await(cluster.node("a").cluster.status())
                                .groups()
                                .get(1)
                                .logBytes()
                        < 40 * MIB);

        CompletableFuture<Void> joined = cluster.start("c", "abc").joined;
        for (int i = 0; !joined.isDone() || !cluster.node("c").led.containsKey(3); i++) {
            expected.put("load " + i, noise(1000 + i));
            cluster.write(1, "load " + i, expected.get("load " + i));
        }
        cluster.assertHolds("c", 1, expected);

        cluster.stop("c");
        await(cluster.start("c", "abc").joined);
        expected.put("after a restart", noise(1));
        cluster.write(1, "after a restart", noise(1));
        cluster.assertHolds("c", 1, expected);
    }

    @Test
    @SteadyLeaders
    void aFollowerWhoseLogHasLostAcknowledgedEntriesIsCaughtUpByTheSameLeader() throws IOException {
        Map<String, byte[]> expected = new TreeMap<>(Map.of("kept", noise(1)));
        cluster.write(1, "kept", noise(1));
        cluster.assertHolds("c", 1, expected);
        cluster.stop("c");
        Path store = cluster.folderOf("c").resolve("store");
        Path earlier = Files.createTempDirectory(folder, null);
        for (String name : store.toFile().list()) {
            Files.copy(store.resolve(name), earlier.resolve(name));
        }
        Path log = new MemberFolder(cluster.folderOf("c"))
                .logOf(1)
                .segments()
                .get(0)
                .path();
        long keptBytes = Files.size(log);
        cluster.start("c", "abc");
        Store leader = cluster.leaderOf(1).led.get(1);
        for (int i = 0; i < 20; i++) {
            expected.put("cut " + i, noise(1000 + i));
            cluster.write(1, "cut " + i, noise(1000 + i));
        }
        cluster.assertHolds("c", 1, expected);
        cluster.stop("c");

        // A kill leaves the store as of its last flush.
        FileTrees.delete(store);
        Files.move(earlier, store);
        try (var file = new RandomAccessFile(log.toFile(), "rw")) {
            assertThat(file.length()).isGreaterThan(keptBytes + 20_000);
            file.setLength(keptBytes + 5_500);
        }
        await(cluster.start("c", "abc").joined);

        cluster.assertHolds("c", 1, expected);
        assertThat(cluster.leaderOf(1).led.get(1)).isSameAs(leader);
        assertThat(cluster.folderOf("c").toFile().list()).noneMatch(name -> name.startsWith("set-aside"));
    }
}
