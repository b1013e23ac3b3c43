package quarry.cluster.ratis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static quarry.cluster.ratis.TestNode.await;

import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import quarry.FreePorts;
import quarry.cluster.link.Address;
import quarry.cluster.link.ClusterTls;
import quarry.store.Batch;
import quarry.store.Family;
import quarry.store.Store;

/** Nodes in this process, with real stores, logs and sockets. A node is named by a letter, so "abc" lists three. */
final class TestCluster implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(60);

    private static final ClusterTls TLS = ClusterTls.fromSecret("the secret of all test clusters");

    private final Vertx vertx =
            Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1).setPreferNativeTransport(true));
    private final Path folder;
    private final Map<String, Address> addresses = new TreeMap<>();
    private final Map<String, TestNode> nodes = new ConcurrentSkipListMap<>();

    /** Not counting a node that is stopped or left alone. */
    final AtomicLong depositions = new AtomicLong();

    TestCluster(Path folder) {
        this.folder = folder;
    }

    static ConditionFactory eventually() {
        return Awaitility.await()
                .atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(25))
                .pollInSameThread();
    }

    Address addressOf(String name) {
        return addresses.computeIfAbsent(name, unused -> new Address("127.0.0.1", FreePorts.next()));
    }

    Path folderOf(String name) {
        return folder.resolve(name);
    }

    TestNode start(String name, String peers) {
        Map<String, Address> listed = new TreeMap<>();
        peers.chars().mapToObj(Character::toString).forEach(peer -> listed.put(peer, addressOf(peer)));
        TestNode node = new TestNode(vertx, new ClusterSettings(name, listed, "127.0.0.1", TLS, folderOf(name)), () -> {
            if (nodes.containsKey(name) && nodes.size() > 1) {
                depositions.incrementAndGet();
            }
        });
        nodes.put(name, node);
        return node;
    }

    void form(String peers) {
        peers.chars().forEach(name -> start(Character.toString(name), peers));
        awaitSettled(peers);
    }

    /** Waits until every group has current replicas on as many of the nodes as it may, and each node leads one. */
    void awaitSettled(String members) {
        List<String> names = members.chars().mapToObj(Character::toString).toList();
        names.forEach(name -> await(node(name).joined));
        eventually().untilAsserted(() -> {
            assertThat(await(node(names.get(0)).cluster.status()).groups()).allSatisfy(group -> {
                int copies = group.id() == 0 ? names.size() : Math.min(names.size(), Roster.MAX_REPLICAS);
                assertThat(group.replicas()).hasSize(copies).isSubsetOf(names).isEqualTo(group.current());
            });
            assertThat(names).allSatisfy(name -> assertThat(node(name).led).isNotEmpty());
        });
    }

    TestNode node(String name) {
        return Objects.requireNonNull(nodes.get(name));
    }

    /** The other nodes get no warning. */
    void stop(String name) {
        TestNode node = nodes.remove(name);
        node.cluster.close();
    }

    TestNode leaderOf(int group) {
        return eventually()
                .until(
                        () -> nodes.values().stream()
                                .filter(node -> node.led.containsKey(group))
                                .findAny(),
                        Optional::isPresent)
                .orElseThrow();
    }

    /** Repeats the write under each new leader until one acknowledges it. */
    void write(int group, String key, byte[] value) {
        CompletableFuture<Boolean> written = new CompletableFuture<>();
        while (!written.isDone()) {
            TestNode leader = leaderOf(group);
            Store store = leader.led.get(group);
            if (store != null) {
                Batch batch = TestNode.put(Family.CHUNKS, group, key, value);
                store.write(batch, () -> written.complete(true));
                eventually().until(() -> written.isDone() || leader.led.get(group) != store);
            }
        }
    }

    void define(String through, String word) {
        insist(() -> node(through).cluster.propose(word.getBytes(UTF_8)));
    }

    /** Repeats what an election may interrupt, and gives the number of attempts. */
    static int insist(Supplier<CompletableFuture<?>> request) {
        var attempts = new AtomicInteger();
        eventually().ignoreExceptions().untilAsserted(() -> {
            attempts.incrementAndGet();
            await(request.get());
        });
        return attempts.get();
    }

    void assertHolds(String name, int group, Map<String, byte[]> expected) {
        eventually()
                .untilAsserted(
                        () -> assertThat(node(name).read(Family.CHUNKS, group).keySet())
                                .isEqualTo(expected.keySet()));
        node(name)
                .read(Family.CHUNKS, group)
                .forEach((key, value) -> assertThat(Arrays.mismatch(value, expected.get(key)))
                        .as(key)
                        .isEqualTo(-1));
    }

    @Override
    public void close() {
        List<String> failures = nodes.values().stream()
                .filter(node -> node.failure.isDone())
                .map(node -> node.name + ": " + node.failure.join().getMessage())
                .toList();
        List.copyOf(nodes.keySet()).forEach(this::stop);
        await(vertx.close().toCompletionStage().toCompletableFuture());
        assertThat(failures).isEmpty();
    }
}
