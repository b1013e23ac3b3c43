package quarry.operator;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import quarry.ctl.Api;
import quarry.ctl.Failure;
import quarry.ctl.Route;
import quarry.operator.crd.Entry;
import quarry.operator.crd.Key;
import quarry.operator.crd.QuarryCluster;

/** Takes a cluster one step towards its spec. The first thing that has to be waited for ends it with a {@link NotReady}. */
final class ClusterRound {
    private static final Route NODES = Roll.ROUTE.then("nodes");

    /** Fewer have no majority without one of them, so for an update they can only pause. */
    private static final int FEWEST_WITH_A_SPARE = 3;

    private final Kubernetes kubernetes;
    private final Brokers brokers;
    private final QuarryCluster cluster;
    private final Key key;
    private final ClusterObjects objects;
    private final List<NodePod> pods;

    ClusterRound(
            Kubernetes kubernetes, Brokers brokers, QuarryCluster cluster, ClusterObjects objects, List<NodePod> pods) {
        this.kubernetes = kubernetes;
        this.brokers = brokers;
        this.cluster = cluster;
        this.key = cluster.key();
        this.objects = objects;
        this.pods = pods;
    }

    void run() {
        int wanted = cluster.getSpec().replicas();
        objects.generateSecrets();
        Optional<Roll> roll = tryRoll();
        Members before = objects.members();
        Members members = before.towards(
                wanted, key, roll, without(before, NodePod::started).isEmpty());
        objects.save(members);
        Optional<String> revision = objects.applyWorkload(members);
        if (wanted == 0) {
            throw new NotReady("Stopped", "replicas is 0");
        }
        // Early, since a node with a full volume is not ready; but a refusal holds up nothing else.
        Optional<NotReady> notGrown = NotReady.from(objects::growVolumes);

        String latest = revision.orElseThrow(() -> new NotReady("Updating", "waiting for the StatefulSet"));
        List<NodePod> outdated = pods.stream()
                .filter(pod -> !pod.terminating()
                        && !pod.revision().equals(latest)
                        && members.names(key).contains(pod.name()))
                .toList();
        if (!NodePod.isUnproven(latest, pods)) {
            replaceIdle(outdated, roll);
        }
        if (!members.formed()) {
            awaitFormation(members, outdated);
        }
        if (members.leaving()) {
            removeLast(members, roll);
        }
        if (members.isClustered() && roll.isPresent()) {
            matchMembership(members, roll.get());
        }
        List<String> unready = without(members, NodePod::ready);
        if (!unready.isEmpty()) {
            throw new NotReady("Waiting", "waiting for " + String.join(", ", unready) + " to be ready");
        }
        Roll.call(broker());
        if (members.nodes() != wanted) {
            throw new NotReady("Scaling", "going from %d to %d nodes".formatted(members.nodes(), wanted));
        }
        if (!outdated.isEmpty()) {
            replaceWhenSpared(members, outdated.get(outdated.size() - 1));
        }
        declareAdmin();
        if (notGrown.isPresent()) {
            throw notGrown.get();
        }
    }

    /** A broker that does not answer must not hold up the change that may cure it. */
    private Optional<Roll> tryRoll() {
        try {
            return brokers.connect(key, pods).map(Roll::call);
        } catch (Failure | NotReady e) {
            return Optional.empty();
        }
    }

    private Api broker() {
        return brokers.connect(key, pods).orElseThrow(() -> new NotReady("Waiting", "no node is ready"));
    }

    /** The nodes that have no pod in the given state. */
    private List<String> without(Members members, Predicate<NodePod> state) {
        List<String> names = new ArrayList<>(members.names(key));
        pods.stream().filter(state).forEach(pod -> names.remove(pod.name()));
        return names;
    }

    /** Pods that serve nobody need not wait their turn, and the old spec may be just what keeps them from it. */
    private void replaceIdle(List<NodePod> outdated, Optional<Roll> roll) {
        List<NodePod> idle = outdated.stream()
                .filter(pod -> !pod.ready())
                // A drained node is not ready, but it votes.
                .filter(pod -> roll.isEmpty() || !roll.get().isDrained(pod.name()))
                .toList();
        if (!idle.isEmpty()) {
            throw replace(idle);
        }
    }

    /** A node that was alone goes on serving until the others, for whom it will wait after its restart, are there. */
    private void awaitFormation(Members members, List<NodePod> outdated) {
        List<String> absent = without(members, NodePod::started);
        if (!absent.isEmpty()) {
            throw new NotReady("Starting", "waiting for " + String.join(", ", absent) + " to start");
        }
        if (!outdated.isEmpty()) {
            throw replace(outdated);
        }
        Roll.call(broker());
        throw new NotReady("Starting", "waiting for the nodes to form a cluster");
    }

    private void removeLast(Members members, Optional<Roll> roll) {
        List<String> names = members.names(key);
        String node = names.get(members.nodes() - 1);
        // Others that are to go and are down go first, since without the last they might be too many for a majority.
        for (String other : names.stream().skip(cluster.getSpec().replicas()).toList()) {
            if (!other.equals(node) && roll.isPresent() && roll.get().isDown(other) && retire(other)) {
                kubernetes.delete(Kind.POD, key.sibling(other));
            }
        }
        if (retire(node)) {
            objects.save(members.afterLeaving());
            objects.applyWorkload(members.afterLeaving());
        }
        throw new NotReady("Scaling", "removing " + node);
    }

    /** Its volume goes too, once its messages are safe on the other nodes: only an empty node can join again. */
    private boolean retire(String node) {
        Api broker = broker();
        broker.deleteIfPresent(NODES.named("node", node));
        boolean hasLeft = Roll.call(broker).doesWithout(node);
        if (hasLeft) {
            objects.deleteVolume(node);
        }
        return hasLeft;
    }

    private void matchMembership(Members members, Roll roll) {
        List<String> names = members.names(key);
        for (String node : roll.members()) {
            // It joined by itself in the moment when it was given up.
            if (Members.isNodeName(key, node)
                    && !names.contains(node)
                    && pods.stream().noneMatch(pod -> pod.name().equals(node))) {
                retire(node);
            }
        }
        for (NodePod pod : pods) {
            if (pod.started() && names.contains(pod.name()) && !roll.members().contains(pod.name())) {
                broker().post(
                                NODES,
                                JsonNodeFactory.instance
                                        .objectNode()
                                        .put("name", pod.name())
                                        .put("address", Members.addressOf(key, pod.name())));
            }
        }
    }

    /** On SIGTERM, the node hands over what it leads. */
    private void replaceWhenSpared(Members members, NodePod pod) {
        if (members.nodes() >= FEWEST_WITH_A_SPARE) {
            Api broker = broker();
            Route canStop = NODES.named("node", pod.name()).then("can-stop");
            Api.Answer answer = broker.send(canStop, broker.request(canStop));
            if (answer.status() != 200) {
                throw new NotReady("Updating", "waiting until " + pod.name() + " can be spared: " + answer.reason());
            }
        }
        throw replace(List.of(pod));
    }

    private NotReady replace(List<NodePod> outdated) {
        outdated.forEach(pod -> kubernetes.delete(Kind.POD, pod.key()));
        return new NotReady(
                "Updating", "restarting " + outdated.stream().map(NodePod::name).collect(Collectors.joining(", ")));
    }

    /** So that whoever waits for the cluster to be ready can log in. From then on, the topology's rounds see to it. */
    private void declareAdmin() {
        Entry admin = BuiltInUsers.admin(new Secrets(kubernetes), key);
        if (cluster.conditions().stream()
                .noneMatch(condition -> condition.type().equals(NotReady.CONDITION) && condition.holds())) {
            DefinitionsImport.run(
                    broker(),
                    Stream.concat(Stream.of(admin), BuiltInUsers.permissionsIn("/"))
                            .toList(),
                    Entry::section);
        }
    }
}
