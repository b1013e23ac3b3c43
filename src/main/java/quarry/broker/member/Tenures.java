package quarry.broker.member;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import quarry.broker.LocalQueue;
import quarry.broker.Node;
import quarry.broker.QueueHandle;
import quarry.broker.Tenure;
import quarry.broker.loop.Loop;
import quarry.cluster.Leadership;
import quarry.store.Batch;
import quarry.store.Family;
import quarry.store.Store;
import quarry.store.StoreException;
import quarry.topology.DeclaredQueue;
import quarry.topology.Placement;

/** Starts a {@link Tenure} for each group that this node comes to lead. For the definitions' loop, unless the cluster calls. */
final class Tenures implements Leadership {
    /** Time for the other nodes to hear of a hand-over, so that what they sent before is still answered here. */
    private static final long NOTICE_MILLIS = 30;

    private static final long RETRY_MILLIS = 50;

    private record Term(long number, Store store) {}

    private final Node node;
    private final Member member;
    private final Loop loop;
    private final Map<Integer, Term> terms = new HashMap<>();
    private final Map<Integer, Tenure> running = new ConcurrentHashMap<>();
    private final Map<Integer, Presence.Serving> serving = new ConcurrentHashMap<>();
    private volatile Tenure unreplicated;

    /** Changes whenever the definitions start or stop being read anew, and is odd while they are. */
    private int generation = 1;

    Tenures(Node node, Member member) {
        this.node = node;
        this.member = member;
        this.loop = node.definitions.loop;
        this.unreplicated = new Tenure(node, node.store, Tenure.Scope.of(Placement.UNREPLICATED));
    }

    // For any thread

    Tenure unreplicated() {
        return unreplicated;
    }

    Map<Integer, Presence.Serving> serving() {
        Map<Integer, Presence.Serving> all = new HashMap<>(serving);
        if (member.attendance.standing().takesPart()) {
            all.put(Placement.UNREPLICATED, new Presence.Serving(node.name, 0, unreplicated.epoch));
        }
        return all;
    }

    @Nullable
    Tenure find(int group) {
        return group == Placement.UNREPLICATED ? unreplicated : running.get(group);
    }

    Future<Void> onEach(Function<Tenure, Future<Void>> action) {
        return Future.all(Stream.concat(running.values().stream(), Stream.of(unreplicated))
                        .map(action)
                        .toList())
                .mapEmpty();
    }

    // Following the definitions

    /** Null unless the queue runs on this node. */
    @Nullable
    LocalQueue open(DeclaredQueue<QueueHandle> queue) {
        Placement placement = queue.placement();
        boolean isElsewhere =
                placement.group() == Placement.UNREPLICATED && !placement.home().equals(node.name);
        Tenure tenure = isElsewhere ? null : find(placement.group());
        return tenure == null ? null : tenure.open(queue);
    }

    void startOpened() {
        unreplicated.startOpened();
        running.values().forEach(Tenure::startOpened);
    }

    /** The definitions are about to be read anew. */
    Future<Void> suspend() {
        generation |= 1;
        Future<Void> ended = onEach(Tenure::end);
        running.clear();
        serving.clear();
        unreplicated = new Tenure(node, node.store, unreplicated.scope);
        publish();
        return ended.compose(done -> clearSpill(node.store, unreplicated.scope));
    }

    void resume() {
        generation++;
        unreplicated.startOpened();
        terms.forEach(this::begin);
    }

    /** Its completion also tells that the writes of an earlier tenure on this store are done. */
    private Future<Void> clearSpill(Store store, Tenure.Scope scope) {
        Batch batch = new Batch();
        batch.deleteRange(Family.SPILL, scope.firstKey(), scope.endKey());
        batch.requireSync();
        Promise<Void> cleared = Promise.promise();
        store.write(batch, () -> loop.execute(cleared::complete));
        return cleared.future();
    }

    // Following the leadership

    @Override
    public void began(int group, long number, Store store) {
        loop.execute(() -> {
            Term term = new Term(number, store);
            terms.put(group, term);
            begin(group, term);
        });
    }

    /** An earlier leader may have known queues that this node has yet to hear of, so it catches up first. */
    private void begin(int group, Term term) {
        int expected = generation;
        BooleanSupplier isCurrent = () -> term.equals(terms.get(group)) && generation == expected && expected % 2 == 0;
        if (!isCurrent.getAsBoolean()) {
            return;
        }
        Future<Void> cleared = expected > 2 ? clearSpill(term.store, Tenure.Scope.of(group)) : Future.succeededFuture();
        cleared.compose(done -> loop.resume(member.cluster.catchUp())).onComplete(caughtUp -> {
            if (caughtUp.failed()) {
                loop.after(RETRY_MILLIS).onSuccess(waited -> {
                    if (isCurrent.getAsBoolean()) {
                        begin(group, term);
                    }
                });
            } else if (isCurrent.getAsBoolean()) {
                run(group, term);
            }
        });
    }

    private void run(int group, Term term) {
        Tenure tenure = new Tenure(node, term.store, Tenure.Scope.of(group));
        running.put(group, tenure);
        node.definitions.queues().stream()
                .filter(queue -> queue.placement().group() == group)
                .forEach(tenure::open);
        tenure.recover().onComplete(recovered -> {
            if (recovered.failed()) {
                node.store.fail(new StoreException(
                        "cannot recover group " + group + ": "
                                + recovered.cause().getMessage(),
                        recovered.cause()));
            } else if (running.get(group) == tenure && term.equals(terms.get(group))) {
                serving.put(group, new Presence.Serving(node.name, term.number, tenure.epoch));
                publish();
            }
        });
    }

    @Override
    public CompletableFuture<Void> ending(int group) {
        return loop.call(() -> {
                    terms.remove(group);
                    Tenure tenure = running.get(group);
                    if (tenure == null || serving.remove(group) == null) {
                        return Future.<Void>succeededFuture();
                    }
                    publish();
                    return loop.resume(tenure.halt())
                            .compose(halted -> loop.after(NOTICE_MILLIS))
                            .compose(noticed -> {
                                tenure.freeze();
                                return tenure.evacuate();
                            });
                })
                .toCompletionStage()
                .toCompletableFuture();
    }

    @Override
    public void ended(int group) {
        loop.execute(() -> {
            terms.remove(group);
            Tenure tenure = running.remove(group);
            if (tenure != null) {
                tenure.end();
                serving.remove(group);
                publish();
            }
        });
    }

    private void publish() {
        member.peers.announce();
        member.routes.review();
    }
}
