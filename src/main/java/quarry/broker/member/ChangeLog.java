package quarry.broker.member;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;
import quarry.broker.Definitions;
import quarry.broker.Node;
import quarry.broker.Question;
import quarry.broker.loop.Loop;
import quarry.broker.loop.Timer;
import quarry.cluster.DefinitionsLog;
import quarry.message.BrokerException;
import quarry.message.ReplyCode;
import quarry.store.Batch;
import quarry.topology.Catalog;
import quarry.topology.Change;
import quarry.topology.Change.Effect;
import quarry.topology.Nodes;
import quarry.topology.Origin;

/**
 * The changes to a cluster's definitions. Every node applies each one, and the node that proposed it answers with what
 * came of it there. A node has one entry under way at a time and repeats it until it is applied; its number keeps it
 * from being applied twice. For the definitions' loop, unless the cluster calls.
 */
final class ChangeLog implements DefinitionsLog {
    private static final Logger LOG = Logger.getLogger(ChangeLog.class);
    private static final long RETRY_MILLIS = 100;

    /** An entry that was accepted can still be lost with its leader. */
    private static final long REPEAT_MILLIS = 2000;

    /** An entry must fit into one message between nodes. */
    private static final int MAX_ENTRY_BYTES = 128 * 1024 * 1024;

    record Item(Change change, Origin origin, String actor) {}

    record Entry(String node, long incarnation, long sequence, List<Item> items) {}

    private record Waiting(Item item, int bytes, Promise<Effect> answer) {}

    private static final class Proposal {
        final Entry entry;
        final List<Waiting> waiting;
        final Promise<Void> applied = Promise.promise();

        Proposal(Entry entry, List<Waiting> waiting) {
            this.entry = entry;
            this.waiting = waiting;
        }
    }

    private final Node node;
    private final Member member;
    private final Loop loop;
    private final List<Waiting> unsent = new ArrayList<>();
    private final Timer repeater;
    private @Nullable Proposal underWay;
    private volatile long incarnation;
    private long sequence;

    /** The version that this node's sessions go by. */
    private long enforcedVersion;

    ChangeLog(Node node, Member member) {
        this.node = node;
        this.member = member;
        this.loop = node.definitions.loop;
        this.repeater = new Timer(loop, this::repeat);
    }

    /** For any thread. */
    long incarnation() {
        return incarnation;
    }

    long enforcedVersion() {
        return enforcedVersion;
    }

    /** Gives up what the last incarnation had under way, and completes when the cluster has admitted a new one. */
    Future<Void> reincarnate() {
        Stream.concat(Stream.ofNullable(underWay).flatMap(proposal -> proposal.waiting.stream()), unsent.stream())
                .toList()
                .forEach(waiting -> waiting.answer.tryFail(noMajority()));
        unsent.clear();
        incarnation = ThreadLocalRandom.current().nextLong();
        sequence = 0;
        if (!member.attendance.isDrained()) {
            return propose(List.of());
        }
        // In the same entry, so that it takes no client in between.
        Change drain = new Change.SetStanding(node.name, incarnation, Nodes.Standing.DRAINED);
        Item item = new Item(drain, Origin.SINGLE_NODE, Node.INTERNAL_USER);
        return propose(List.of(new Waiting(item, checkedSizeOf(item), Promise.promise())));
    }

    /** A snapshot may hold this node's arrival, which is then never applied here, and even its loss since. */
    void resolveArrival() {
        Proposal arrival = underWay;
        Nodes.Entry recorded = node.schema().nodes().all().get(node.name);
        if (arrival == null || recorded == null || recorded.incarnation() != incarnation) {
            return;
        }
        if (recorded.standing().takesPart()) {
            finish(arrival, List.of());
        } else {
            reincarnate().onComplete(arrival.applied);
        }
    }

    Future<Effect> submit(Change change, Origin origin, String actor) {
        Item item = new Item(change, origin, actor);
        Waiting waiting = new Waiting(item, checkedSizeOf(item), Promise.promise());
        unsent.add(waiting);
        loop.later(this::proposeUnsent);
        ScheduledFuture<?> timeout = loop.schedule(Route.PATIENCE_SECONDS, TimeUnit.SECONDS, () -> {
            // Nobody would ask again, and the session's queues would stay locked for as long as this node runs.
            if (!(change instanceof Change.EndSession)) {
                unsent.remove(waiting);
            }
            waiting.answer.tryFail(noMajority());
        });
        return waiting.answer.future().onComplete(done -> timeout.cancel(false));
    }

    /** An entry that cannot be sent would hold up all later ones, and one that cannot be read would stop every node. */
    static int checkedSizeOf(Item item) {
        byte[] bytes;
        try {
            bytes = Codec.encode(item);
            Codec.decode(bytes, Item.class);
        } catch (UncheckedIOException e) {
            throw BrokerException.preconditionFailed("the change cannot be stored: " + rootMessageOf(e));
        }
        if (bytes.length > MAX_ENTRY_BYTES) {
            throw BrokerException.preconditionFailed(
                    "the change takes more than the " + MAX_ENTRY_BYTES + " bytes that a cluster stores at once");
        }
        return bytes.length;
    }

    private static @Nullable String rootMessageOf(Throwable failure) {
        return failure.getCause() == null ? failure.getMessage() : rootMessageOf(failure.getCause());
    }

    /** Submits a change of the node's own until it is applied. */
    Future<Effect> insist(Change change) {
        return member.change(loop, change, Node.INTERNAL_USER)
                .recover(failure -> Question.isUnavailable(failure) ? insist(change) : Future.failedFuture(failure));
    }

    private static BrokerException noMajority() {
        return new BrokerException(
                ReplyCode.RESOURCE_ERROR,
                "no majority of the cluster has confirmed the change, which may yet be applied");
    }

    private void proposeUnsent() {
        if (underWay == null && !unsent.isEmpty()) {
            int count = 0;
            for (long room = MAX_ENTRY_BYTES; count < unsent.size() && unsent.get(count).bytes <= room; count++) {
                room -= unsent.get(count).bytes;
            }
            List<Waiting> next = unsent.subList(0, count);
            sequence++;
            propose(List.copyOf(next));
            next.clear();
        }
    }

    private Future<Void> propose(List<Waiting> waiting) {
        Entry entry = new Entry(
                node.name,
                incarnation,
                sequence,
                waiting.stream().map(Waiting::item).toList());
        Proposal proposal = new Proposal(entry, waiting);
        underWay = proposal;
        repeat();
        return proposal.applied.future();
    }

    private void repeat() {
        Proposal proposal = underWay;
        if (proposal != null) {
            repeater.cancel();
            repeater.runWithin(TimeUnit.MILLISECONDS.toNanos(REPEAT_MILLIS));
            loop.resume(member.cluster.propose(Codec.encode(proposal.entry))).onFailure(failure -> {
                if (underWay == proposal) {
                    repeater.runWithin(TimeUnit.MILLISECONDS.toNanos(RETRY_MILLIS));
                }
            });
        }
    }

    @Override
    public CompletableFuture<Void> load() {
        return loop.call(() -> member.tenures
                        .suspend()
                        .compose(suspended -> node.definitions.load(Catalog.Keeping.ALL))
                        .compose(loaded -> loop.call(() -> {
                            enforcedVersion = node.schema().nodes().version();
                            member.tenures.resume();
                            member.attendance.reloaded();
                            return Future.<Void>succeededFuture();
                        })))
                .toCompletionStage()
                .toCompletableFuture();
    }

    @Override
    public CompletableFuture<Batch> apply(byte[] bytes) {
        Entry entry = Codec.decode(bytes, Entry.class);
        return loop.call(() -> apply(entry)).toCompletionStage().toCompletableFuture();
    }

    private Future<Batch> apply(Entry entry) {
        Definitions definitions = node.definitions;
        Change admission = new Change.Admit(entry.node, entry.incarnation, entry.sequence);
        if (definitions.apply(admission, Origin.SINGLE_NODE, null) == Effect.UNCHANGED) {
            return Future.succeededFuture(new Batch());
        }
        Proposal own = underWay != null && isSame(underWay.entry, entry) ? underWay : null;
        List<Future<Effect>> outcomes =
                entry.items.stream().map(item -> apply(item, own != null)).toList();
        member.tenures.startOpened();
        Batch batch = definitions.takeBatch();
        return definitions.takeEnforcement().get().map(enforced -> {
            enforcedVersion = node.schema().nodes().version();
            member.peers.announce();
            if (own != null) {
                finish(own, outcomes);
            }
            member.attendance.review();
            return batch;
        });
    }

    private static boolean isSame(Entry a, Entry b) {
        return a.incarnation == b.incarnation && a.sequence == b.sequence;
    }

    private Future<Effect> apply(Item item, boolean isOwn) {
        try {
            return Future.succeededFuture(node.definitions.apply(item.change, item.origin, isOwn ? item.actor : null));
        } catch (BrokerException refusal) {
            return Future.failedFuture(refusal);
        } catch (RuntimeException e) {
            // It fails the same way on every node, and stopping would stop them all, at every start.
            LOG.error("A change to the definitions failed", e);
            return Future.failedFuture(e);
        }
    }

    private void finish(Proposal proposal, List<Future<Effect>> outcomes) {
        if (underWay == proposal) {
            underWay = null;
            repeater.cancel();
        }
        member.attendance.whenInForce(enforcedVersion, () -> {
            for (int i = 0; i < outcomes.size(); i++) {
                Promise<Effect> answer = proposal.waiting.get(i).answer;
                outcomes.get(i).onSuccess(answer::tryComplete).onFailure(answer::tryFail);
            }
        });
        proposal.applied.complete();
        proposeUnsent();
    }

    @Override
    public void stored() {}
}
