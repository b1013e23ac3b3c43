package quarry.operator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import quarry.operator.crd.Key;

/**
 * Which nodes a cluster should have right now, on its way to the number in its spec. It is kept in a ConfigMap that
 * lives as long as the volumes. Pods read their peers from there when they start, so a new list restarts none.
 *
 * @param founders how many nodes were to form the cluster, or 0 for a node that has always been alone and runs no Raft
 * @param formed whether they have been seen to
 * @param leaving whether the last node is being removed, which is seen through whatever the spec says meanwhile
 */
record Members(int nodes, int founders, boolean formed, boolean leaving) {
    static final String PEERS = "peers";

    static final int PORT = 25672;

    static Key configMap(Key cluster) {
        return cluster.suffixed("-members");
    }

    static Key service(Key cluster) {
        return cluster.suffixed("-nodes");
    }

    static Members founding(int nodes, boolean wasClustered) {
        return new Members(nodes, nodes > 1 || wasClustered ? nodes : 0, false, false);
    }

    static Members read(JsonNode configMap) {
        JsonNode data = configMap.path("data");
        return new Members(
                data.path("nodes").asInt(),
                data.path("founders").asInt(),
                data.path("formed").asBoolean(),
                data.path("leaving").asBoolean());
    }

    ObjectNode write(ObjectNode configMap, Key cluster) {
        ObjectNode data = configMap
                .putObject("data")
                .put("nodes", String.valueOf(nodes))
                .put("founders", String.valueOf(founders))
                .put("formed", String.valueOf(formed))
                .put("leaving", String.valueOf(leaving));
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
                nodes,
                founders,
                true,
                roll.orElseThrow().stayersRun(names(cluster).subList(0, wanted)));
    }

    Members afterLeaving() {
        return new Members(nodes - 1, founders, formed, false);
    }
}
