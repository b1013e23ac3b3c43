package quarry.cluster.ratis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.vertx.core.Vertx;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import quarry.cluster.DefinitionsLog;
import quarry.cluster.Leadership;
import quarry.store.Batch;
import quarry.store.Family;
import quarry.store.Keys;
import quarry.store.Store;
import quarry.store.StoreException;

/** A cluster's node with the least of a broker on top: its definitions are a set of words. */
final class TestNode implements DefinitionsLog, Leadership {
    final String name;
    final RatisCluster cluster;
    final CompletableFuture<Void> joined;
    final CompletableFuture<StoreException> failure = new CompletableFuture<>();
    final Map<Integer, Store> led = new ConcurrentHashMap<>();
    final List<String> definitions = new CopyOnWriteArrayList<>();
    final List<String> events = new CopyOnWriteArrayList<>();

    private final Set<Integer> handingOver = ConcurrentHashMap.newKeySet();
    private final Runnable onDeposed;

    TestNode(Vertx vertx, ClusterSettings settings, Runnable onDeposed) {
        this.onDeposed = onDeposed;
        name = settings.nodeName();
        cluster = RatisCluster.start(vertx, settings, failure::complete);
        joined = cluster.join(this, this);
    }

    static byte[] key(int group, String text) {
        return Keys.inGroup(group).writeBytes(text.getBytes(UTF_8)).finish();
    }

    static Batch put(Family family, int group, String key, byte[] value) {
        Batch batch = new Batch();
        batch.put(family, key(group, key), value);
        return batch;
    }

    static <T> T await(CompletableFuture<T> future) {
        return future.copy()
                .orTimeout(TestCluster.PATIENCE.toSeconds(), SECONDS)
                .join();
    }

    /** What this node's own store holds of a group. */
    Map<String, byte[]> read(Family family, int group) {
        return await(readLater(family, group));
    }

    private CompletableFuture<Map<String, byte[]>> readLater(Family family, int group) {
        CompletableFuture<Map<String, byte[]>> result = new CompletableFuture<>();
        await(cluster.store()).read(reader -> {
            Map<String, byte[]> entries = new TreeMap<>();
            reader.forEachWithPrefix(
                    family,
                    key(group, ""),
                    (key, value) -> entries.put(
                            new String(key, Keys.GROUP_BYTES, key.length - Keys.GROUP_BYTES, UTF_8), value));
            result.complete(entries);
        });
        return result;
    }

    @Override
    public CompletableFuture<Void> load() {
        return readLater(Family.DEFINITIONS, 0).thenAccept(stored -> {
            definitions.clear();
            definitions.addAll(stored.keySet());
        });
    }

    @Override
    public CompletableFuture<Batch> apply(byte[] entry) {
        String word = new String(entry, UTF_8).strip();
        definitions.add(word);
        return CompletableFuture.completedFuture(put(Family.DEFINITIONS, 0, word, entry));
    }

    @Override
    public void stored() {}

    @Override
    public void began(int group, long term, Store store) {
        events.add("began " + group);
        led.put(group, store);
    }

    @Override
    public CompletableFuture<Void> ending(int group) {
        events.add("ending " + group);
        handingOver.add(group);
        return CompletableFuture.allOf();
    }

    @Override
    public void ended(int group) {
        if (!handingOver.remove(group)) {
            onDeposed.run();
        }
        led.remove(group);
        events.add("ended " + group);
    }
}
