package quarry.broker.member;

import io.vertx.core.Future;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import quarry.broker.Broker;
import quarry.broker.Node;
import quarry.broker.loop.Loop;
import quarry.cluster.ClusterException;
import quarry.cluster.ClusterStatus;
import quarry.cluster.Replication;
import quarry.message.BrokerException;
import quarry.message.ReplyCode;
import quarry.topology.Change;
import quarry.topology.DeclaredQueue;
import quarry.topology.Nodes;
import quarry.topology.Nodes.Standing;

/** What an operator can ask of a cluster, from any thread. A refusal is a {@code BrokerException}. */
public final class ClusterControl {
    private static final long DRAIN_POLL_MILLIS = 50;
    private static final long DRAIN_NANOS = TimeUnit.SECONDS.toNanos(20);

    private final Node node;
    private final Member member;
    private final Loop loop;

    /** Nothing for a single node. */
    public static Optional<ClusterControl> of(Broker broker) {
        return broker.arrangement() instanceof Member member
                ? Optional.of(new ClusterControl(member))
                : Optional.empty();
    }

    private ClusterControl(Member member) {
        this.node = member.node;
        this.member = member;
        this.loop = node.definitions.loop;
    }

    public List<String> members() {
        return member.cluster.members();
    }

    public Future<ClusterStatus> status() {
        return call(member.cluster.status());
    }

    /** The nodes that keep a copy of a queue, which are none unless it is replicated. */
    public List<String> replicasOf(DeclaredQueue<?> queue) {
        return member.cluster.replicasOf(queue.placement().group());
    }

    public boolean isInTouch(String name) {
        return member.peers.isInTouch(name);
    }

    public Replication replication() {
        return member.cluster.replication();
    }

    public boolean isDrained(String name) {
        Nodes.Entry entry = node.schema().nodes().all().get(name);
        return entry != null && entry.standing() == Standing.DRAINED;
    }

    public Future<Void> addNode(String name, String address) {
        return call(member.cluster.addNode(name, address));
    }

    public Future<Void> removeNode(String name) {
        checkMember(name);
        return call(member.cluster.removeNode(name));
    }

    /** The groups that would have no majority without a node. */
    public Future<List<Integer>> groupsThatNeed(String name) {
        checkMember(name);
        return status().map(status -> status.groups().stream()
                .filter(group -> group.replicas().contains(name) && !group.keepsMajorityWithout(name))
                .map(ClusterStatus.Group::id)
                .toList());
    }

    /** Completes when the node leads no group. It closes its connections, and takes none until it is revived or restarted. */
    public Future<Void> drain(String name, String actor) {
        long deadlineNanos = System.nanoTime() + DRAIN_NANOS;
        return setStanding(name, Standing.DRAINED, actor).compose(done -> whenLeadingNothing(name, deadlineNanos));
    }

    private Future<Void> whenLeadingNothing(String name, long deadlineNanos) {
        return status().compose(status -> {
            if (status.groups().stream().allMatch(group -> group.leader() != null && !name.equals(group.leader()))) {
                return Future.succeededFuture();
            }
            if (System.nanoTime() - deadlineNanos > 0) {
                throw new BrokerException(
                        ReplyCode.RESOURCE_ERROR,
                        "node '" + name + "' is drained, but no other has taken over all its groups");
            }
            return loop.after(DRAIN_POLL_MILLIS).compose(waited -> whenLeadingNothing(name, deadlineNanos));
        });
    }

    public Future<Void> revive(String name, String actor) {
        return setStanding(name, Standing.PRESENT, actor);
    }

    private Future<Void> setStanding(String name, Standing standing, String actor) {
        checkMember(name);
        Nodes.Entry entry = node.schema().nodes().all().get(name);
        if (entry == null || !entry.standing().takesPart()) {
            throw BrokerException.preconditionFailed("node '" + name + "' is not running");
        }
        return node.change(new Change.SetStanding(name, entry.incarnation(), standing), actor)
                .mapEmpty();
    }

    private void checkMember(String name) {
        if (!members().contains(name)) {
            throw new BrokerException(ReplyCode.NOT_FOUND, "no node '" + name + "' in the cluster");
        }
    }

    private <T extends @Nullable Object> Future<T> call(CompletableFuture<T> result) {
        return loop.resume(result).recover(failure -> {
            Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
            return Future.failedFuture(
                    cause instanceof ClusterException refusal
                            ? BrokerException.preconditionFailed(String.valueOf(refusal.getMessage()))
                            : failure);
        });
    }
}
