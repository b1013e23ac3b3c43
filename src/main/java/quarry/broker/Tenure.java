package quarry.broker;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import quarry.broker.loop.Loop;
import quarry.broker.loop.Timer;
import quarry.queue.QueueCore;
import quarry.queue.QueueIdentity;
import quarry.store.Batch;
import quarry.store.Keys;
import quarry.store.Store;
import quarry.store.StoreException;
import quarry.store.StoreReader;
import quarry.topology.Catalog;
import quarry.topology.Change;
import quarry.topology.DeclaredQueue;
import quarry.topology.Placement;

/**
 * One run of some queues on one store: all of a single node's, or in a cluster those of a group while this node leads it.
 * So a failover is the same recovery as a restart.
 */
public final class Tenure {
    /** A dead letter needs three: to reach its target, for the target's write, and for its source's. */
    private static final int DRAIN_ROUNDS = 3;

    private static final long TOMBSTONE_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    /** The groups whose queues it runs. A single node has more than one after a cluster's backup was restored. */
    public record Scope(int firstGroup, int lastGroup, boolean isReplicated) {
        static final Scope EVERYTHING = new Scope(Keys.FIRST_DATA_GROUP, Placement.UNREPLICATED, false);

        public static Scope of(int group) {
            return new Scope(group, group, group != Placement.UNREPLICATED);
        }

        boolean covers(int group) {
            return group >= firstGroup && group <= lastGroup;
        }

        public byte[] firstKey() {
            return Keys.inGroup(firstGroup).finish();
        }

        public byte[] endKey() {
            return Keys.inGroup(lastGroup + 1).finish();
        }
    }

    /** Tells this run from all others. */
    public final long epoch = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);

    final Store store;
    public final Scope scope;
    public final TransactionLog transactions;

    private final Node node;
    private final Loop loop;
    private final List<Committer> committers;
    private final Map<Long, LocalQueue> queues = new ConcurrentHashMap<>();
    private final QueueHandle deleted = new DeletedQueue(this);
    private final Timer tombstoneTimer;
    private volatile boolean frozen;

    // For the definitions' loop.
    private final List<QueueHost> opened = new ArrayList<>();
    private final List<Catalog.Tombstone> erased = new ArrayList<>();

    public Tenure(Node node, Store store, Scope scope) {
        this.node = node;
        this.loop = node.definitions.loop;
        this.store = store;
        this.scope = scope;
        this.transactions = new TransactionLog(node.definitions, this);
        this.committers = node.loops.all().stream()
                .map(each -> new Committer(each, store, node.budgetOf(each)))
                .toList();
        this.tombstoneTimer = new Timer(loop, this::removeTombstones);
    }

    static <T> Future<T> read(Store store, Function<StoreReader, T> query) {
        Promise<T> result = Promise.promise();
        store.read(reader -> {
            try {
                result.complete(query.apply(reader));
            } catch (StoreException e) {
                result.fail(e);
            }
        });
        return result.future();
    }

    Committer committerOf(Loop each) {
        return committers.get(each.index());
    }

    /** The queue takes commands, but does nothing until it is started or recovered. */
    public LocalQueue open(DeclaredQueue<QueueHandle> queue) {
        QueueHost host = new QueueHost(this, node.vhosts.of(queue).shardFor(queue), queue);
        LocalQueue handle = new LocalQueue(host);
        opened.add(host);
        queues.put(queue.identity().id(), handle);
        return handle;
    }

    public void startOpened() {
        opened.forEach(queue -> loop.send(queue.loop(), queue::startNew));
        opened.clear();
    }

    /** Starts the queues that were opened from where the store left them. No message is read for that. */
    public Future<Void> recover() {
        List<QueueHost> hosts = List.copyOf(opened);
        opened.clear();
        eraseDeletedQueues();
        return loop.resume(read(store, reader -> {
                    hosts.forEach(host -> host.core().recover(reader));
                    return transactions.readLeftParts(reader);
                }))
                .compose(left -> {
                    hosts.forEach(host -> loop.send(host.loop(), host::startReplay));
                    return transactions.replay(left, loop);
                })
                .compose(replayed -> start(hosts));
    }

    /** Completes only once they have started, or a command from another loop could reach a queue before its deletion goes on. */
    private Future<Void> start(List<QueueHost> hosts) {
        hosts.forEach(host -> loop.send(host.loop(), host::start));
        return Future.all(node.loops.all().stream()
                        .map(each -> loop.<Void>ask(each, Promise::complete))
                        .toList())
                .mapEmpty();
    }

    private void eraseDeletedQueues() {
        for (Catalog.Tombstone tombstone : node.schema().catalog().tombstones()) {
            if (scope.covers(tombstone.group())) {
                Batch batch = new Batch();
                QueueCore.eraseUnopened(tombstone.group(), tombstone.id(), batch);
                erase(tombstone, batch);
            }
        }
    }

    /** For any thread. Stores the deletion of a queue's data. */
    void erase(QueueIdentity queue, Batch batch) {
        queues.remove(queue.id());
        if (queue.isDurable()) {
            erase(new Catalog.Tombstone(queue.group(), queue.id()), batch);
        } else if (!batch.isEmpty()) {
            store.write(batch, () -> {});
        }
    }

    /** Tombstones go a moment after their data, many in one change. */
    private void erase(Catalog.Tombstone tombstone, Batch batch) {
        store.write(
                batch,
                () -> loop.execute(() -> {
                    erased.add(tombstone);
                    tombstoneTimer.runWithin(TOMBSTONE_NANOS);
                }));
    }

    private void removeTombstones() {
        node.arrangement.change(loop, new Change.RemoveTombstones(List.copyOf(erased)), Node.INTERNAL_USER);
        erased.clear();
    }

    /** For any thread. */
    @Nullable
    public LocalQueue find(long queueId) {
        return queues.get(queueId);
    }

    /** For any thread, and a queue of this tenure's scope that the definitions have heard of. */
    public QueueHandle handleOf(long queueId) {
        return Objects.requireNonNullElse(find(queueId), deleted);
    }

    // The end. For any thread.

    /** Queues stop delivering, and none deletes itself. */
    public Future<Void> halt() {
        return onEachLoop(Committer::haltQueues);
    }

    /** Queues ignore further commands, whose senders will repeat them to the next tenure. */
    public void freeze() {
        frozen = true;
    }

    public boolean isFrozen() {
        return frozen;
    }

    /** Completes when all that the queues have changed is written. */
    public Future<Void> drain() {
        Future<Void> drained = Future.succeededFuture();
        for (int round = 0; round < DRAIN_ROUNDS; round++) {
            drained = drained.compose(
                    done -> node.loops.onEach(each -> committerOf(each).drain()));
        }
        return drained;
    }

    /** Like {@link #drain}, and also writes the messages that are not persistent. */
    public Future<Void> evacuate() {
        return onEachLoop(Committer::keepNothing).compose(done -> drain());
    }

    /** Drops the queues without a word to anyone. */
    public Future<Void> end() {
        freeze();
        return onEachLoop(committer -> {
            queues.values().stream()
                    .filter(queue -> queue.host.loop() == committer.loop)
                    .forEach(queue -> queue.host.abandon());
            committer.close();
        });
    }

    private Future<Void> onEachLoop(Consumer<Committer> action) {
        return node.loops.onEach(each -> {
            action.accept(committerOf(each));
            return Future.succeededFuture();
        });
    }
}
