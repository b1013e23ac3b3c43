package quarry.operator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import quarry.operator.crd.Key;
import quarry.operator.crd.QuarryResource;

/**
 * Which nodes a cluster should have right now, on its way to the number in its spec. It is kept in a ConfigMap that
 * lives as long as the volumes, each of which has a copy. Pods read their peers from the ConfigMap when they start, so a
 * new list restarts none.
 *
 * @param founders how many nodes were to form the cluster, or 0 for a node that has always been alone and runs no Raft
 * @param formed whether they have been seen to
 * @param leaving whether the last node is being removed, which is seen through whatever the spec says meanwhile
 */
record Members(int nodes, int founders, boolean formed, boolean leaving) {
    static final String PEERS = "peers";

    static final int PORT = 25672;

    private static final String ANNOTATION_PREFIX = QuarryResource.GROUP + "/";
    private static final Pattern ORDINAL = Pattern.compile("-(\\d{1,2})$");

    static Key configMap(Key cluster) {
        return cluster.suffixed("-members");
    }

    static Key service(Key cluster) {
        return cluster.suffixed("-nodes");
    }

    static Members founding(int nodes, boolean wasClustered) {
        return new Members(nodes, nodes > 1 || wasClustered ? nodes : 0, false, false);
    }

    /** Without a ConfigMap, which may have been lost. No node that holds data must be forgotten with it. */
    static Members recover(List<? extends JsonNode> claims, int wanted, boolean wasClustered) {
        List<? extends JsonNode> kept = claims.stream()
                .filter(claim -> !Kubernetes.isTerminating(claim))
                .toList();
        if (kept.isEmpty()) {
            return founding(Math.max(1, wanted), wasClustered);
        }
        return kept.stream()
                .flatMap(claim -> annotatedOn(claim).stream())
                .findFirst()
                .orElseGet(() -> {
                    // Claims that were made by hand, as from snapshots. Counting as formed, they go only by leaving.
                    int nodes =
                            1 + kept.stream().mapToInt(Members::ordinalOf).max().orElseThrow();
                    return new Members(nodes, founding(nodes, wasClustered).founders, true, false);
                });
    }

    private static int ordinalOf(JsonNode claim) {
        Matcher ordinal = ORDINAL.matcher(claim.at("/metadata/name").asText());
        return ordinal.find() ? Integer.parseInt(ordinal.group(1)) : 0;
    }

    static Members read(JsonNode configMap) {
        return read(configMap.path("data"), "");
    }

    static Optional<Members> annotatedOn(JsonNode claim) {
        return Optional.of(read(claim.at("/metadata/annotations"), ANNOTATION_PREFIX))
                .filter(copy -> copy.nodes > 0);
    }

    private static Members read(JsonNode fields, String prefix) {
        return new Members(
                fields.path(prefix + "nodes").asInt(),
                fields.path(prefix + "founders").asInt(),
                fields.path(prefix + "formed").asBoolean(),
                fields.path(prefix + "leaving").asBoolean());
    }

    private ObjectNode put(ObjectNode fields, String prefix) {
        return fields.put(prefix + "nodes", String.valueOf(nodes))
                .put(prefix + "founders", String.valueOf(founders))
                .put(prefix + "formed", String.valueOf(formed))
                .put(prefix + "leaving", String.valueOf(leaving));
    }

    ObjectNode annotate(ObjectNode claim) {
        put(claim.withObject("/metadata/annotations"), ANNOTATION_PREFIX);
        return claim;
    }

    ObjectNode write(ObjectNode configMap, Key cluster) {
        ObjectNode data = put(configMap.putObject("data"), "");
        if (isClustered()) {
            data.put(
                    PEERS,
                    names(cluster).stream()
                            .map(name -> name + "=" + addressOf(cluster, name))
                            .collect(Collectors.joining(",")));
        }
        return configMap;
    }

    boolean isClustered() {
        return founders > 0;
    }

    List<String> names(Key cluster) {
        return IntStream.range(0, nodes)
                .mapToObj(ordinal -> cluster.name() + "-" + ordinal)
                .toList();
    }

    static boolean isNodeName(Key cluster, String name) {
        return name.matches(cluster.name() + "-\\d+");
    }

    static String addressOf(Key cluster, String node) {
        return "%s.%s.%s.svc:%d".formatted(node, service(cluster).name(), cluster.namespace(), PORT);
    }

    /**
     * The next state on the way to {@code wanted} nodes.
     *
     * @param roll what the cluster says of itself, if it answers
     * @param allStarted whether every node runs. Until they do, the founders cannot have formed a cluster
     */
    Members towards(int wanted, Key cluster, Optional<Roll> roll, boolean allStarted) {
        boolean answers =
                roll.filter(answer -> answer.clustered() == isClustered()).isPresent();
        Members now = new Members(nodes, founders, formed || answers, leaving);
        if (wanted == 0 || wanted == nodes || leaving) {
            return now;
        }
        if (!isClustered() || (!now.formed && !allStarted)) {
            return founding(wanted, isClustered());
        }
        if (!answers) {
            return now;
        }
        if (wanted > nodes) {
            return new Members(wanted, founders, true, false);
        }
        return new Members(
                nodes, founders, true, roll.orElseThrow().allRun(names(cluster).subList(0, wanted)));
    }

    Members afterLeaving() {
        return new Members(nodes - 1, founders, formed, false);
    }
}
