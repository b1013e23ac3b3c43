package quarry.broker.member;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import quarry.broker.Arrangement;
import quarry.broker.Broker;
import quarry.broker.BrokerSettings;
import quarry.broker.LocalQueue;
import quarry.broker.Node;
import quarry.broker.Question;
import quarry.broker.QueueHandle;
import quarry.broker.Survey;
import quarry.broker.Tenure;
import quarry.broker.loop.Loop;
import quarry.cluster.Cluster;
import quarry.queue.Outcome;
import quarry.queue.Settlement;
import quarry.queue.TransactionPart;
import quarry.store.Store;
import quarry.topology.Change;
import quarry.topology.Change.Effect;
import quarry.topology.DeclaredQueue;
import quarry.topology.Limits;
import quarry.topology.Nodes.Standing;

/**
 * A node of a cluster. It applies the same {@link ChangeLog} as the others, runs the queues of the groups that it leads,
 * and reaches all others over {@link Routes}.
 */
public final class Member implements Arrangement {
    /** Long enough to hear whether the other nodes are stopping too. */
    private static final long LEAVING_NOTICE_MILLIS = 150;

    /** No step of a shutdown waits longer for a cluster that may have lost its majority. */
    private static final long STOP_STEP_MILLIS = 2000;

    private static final long HAND_OVER_MILLIS = 15_000;

    final Node node;
    final Cluster cluster;
    final ChangeLog changes;
    final Tenures tenures;
    final Peers peers;
    final Routes routes;
    final Attendance attendance;

    private final Loop loop;
    private final Lease lease;
    private final Placer placer;
    private volatile @Nullable Future<Void> halting;

    /** Completes when the node has joined its cluster, which takes a majority of it. */
    public static Future<Broker> startBroker(
            Vertx vertx, Store store, BrokerSettings settings, Cluster cluster, QueuePlacement placement) {
        return Broker.start(vertx, store, settings, node -> new Member(node, cluster, placement));
    }

    private Member(Node node, Cluster cluster, QueuePlacement placement) {
        this.node = node;
        this.loop = node.definitions.loop;
        this.cluster = cluster;
        this.changes = new ChangeLog(node, this);
        this.tenures = new Tenures(node, this);
        this.peers = new Peers(node, this);
        this.routes = new Routes(node, this);
        this.attendance = new Attendance(node, this);
        this.lease = new Lease(node, cluster, attendance);
        this.placer = new Placer(node.name, this, placement);
    }

    @Override
    public Future<Void> start(Change setUp) {
        new QueueService(node, tenures).serveOn(cluster.links());
        peers.serve();
        return loop.resume(cluster.join(changes, tenures))
                .compose(joined -> {
                    peers.start();
                    return attendance.arrive();
                })
                .compose(arrived -> changes.insist(setUp))
                .compose(done -> lease.start());
    }

    @Override
    public QueueHandle open(DeclaredQueue<QueueHandle> queue) {
        LocalQueue here = tenures.open(queue);
        return here != null && !queue.identity().isDurable() ? here : new RoutedQueue(queue, routes, tenures);
    }

    @Override
    public Future<Effect> change(Loop from, Change change, String actor) {
        return from.ask(
                loop,
                answer -> changes.submit(
                                change, placer.originOf(change).withRoom(node.capacity.hasRoomForDefinitions()), actor)
                        .onComplete(answer));
    }

    /**
     * The leader of one durable queue keeps the record. It names settled messages by their positions, which mean the
     * same to every leader, and the consumers' own settlements follow to free their prefetch. After a failure
     * the messages are given back instead, since their channel no longer knows of them.
     */
    @Override
    public Future<Void> commit(Loop from, Map<DeclaredQueue<QueueHandle>, TransactionPart> parts) {
        Map<DeclaredQueue<QueueHandle>, TransactionPart> byPosition = new LinkedHashMap<>();
        parts.forEach((queue, part) -> byPosition.put(queue, part.byPosition()));
        return coordinate(from, byPosition)
                .onComplete(done -> parts.forEach((queue, part) -> part.settlements()
                        .forEach(one -> queue.handle().settle(from, done.succeeded() ? one : givenBack(one)))));
    }

    private static Settlement givenBack(Settlement settlement) {
        return new Settlement(settlement.epoch(), settlement.subscriberId(), Outcome.FAILED, settlement.positions());
    }

    private Future<Void> coordinate(Loop from, Map<DeclaredQueue<QueueHandle>, TransactionPart> parts) {
        DeclaredQueue<QueueHandle> keeper = parts.keySet().stream()
                .filter(queue -> queue.identity().isDurable())
                .findFirst()
                .orElse(null);
        if (keeper == null) {
            return tenures.unreplicated().transactions.commit(from, parts, false);
        }
        return keeper.handle()
                .ask(from, Question.Commit.of(parts))
                .<Void>mapEmpty()
                .recover(refusal -> {
                    parts.remove(keeper);
                    return Question.isGone(refusal) ? coordinate(from, parts) : Future.failedFuture(refusal);
                });
    }

    @Override
    public Future<Survey.Findings> survey(Survey survey) {
        Future<Survey.Findings> here = survey.askHere(node);
        return loop.call(() -> peers.survey(survey))
                .compose(others -> here.map(own -> Survey.Findings.merge(List.of(own, others))));
    }

    @Override
    public boolean mayRoute() {
        return lease.isHeld();
    }

    @Override
    public boolean isInCharge() {
        return cluster.leadsDefinitions() && mayRoute();
    }

    @Override
    public @Nullable String refusal() {
        if (attendance.standing() == Standing.DRAINED) {
            return "node '" + node.name + "' is drained for maintenance";
        }
        return mayRoute() ? null : "node '" + node.name + "' is out of touch with a majority of its cluster";
    }

    @Override
    public long countElsewhere(Limits.Setting setting) {
        return peers.count(setting);
    }

    boolean isLeaving() {
        return halting != null;
    }

    /** Hands the groups over, unless too few nodes stay for that. */
    @Override
    public synchronized Future<Void> halt() {
        if (halting == null) {
            halting = loop.call(() -> {
                        peers.announce();
                        return loop.after(LEAVING_NOTICE_MILLIS);
                    })
                    .compose(noticed -> peers.stayingCount() > cluster.members().size() / 2
                            ? loop.atMost(HAND_OVER_MILLIS, loop.resume(cluster.stopLeading()))
                            : Future.succeededFuture())
                    .compose(handedOver -> tenures.onEach(Tenure::halt));
        }
        return halting;
    }

    @Override
    public Future<Void> stop() {
        return halt().compose(halted -> step(routes::whenIdle))
                .compose(sent -> step(() -> tenures.onEach(Tenure::drain)))
                .compose(drained -> step(attendance::leave))
                // Nodes that stop together need each other for their last writes.
                .compose(left -> loop.resume(Future.succeededFuture()))
                .compose(left ->
                        loop.after(peers.stayingCount() > cluster.members().size() / 2 ? 0 : 4 * LEAVING_NOTICE_MILLIS))
                .onComplete(done -> {
                    lease.stop();
                    peers.stop();
                });
    }

    private Future<Void> step(Supplier<Future<Void>> work) {
        return loop.call(() -> loop.atMost(STOP_STEP_MILLIS, loop.resume(work.get())));
    }
}
