package quarry.ctl;

import static quarry.ctl.Verb.verb;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.stream.Stream;

final class ClusterVerbs {
    private static final String NODE = "cluster/nodes/{node}";
    private static final String NODE_NOTE = "Without NODE it is the one of --node, or else the one at the URL.";

    private ClusterVerbs() {}

    static List<Verb> all() {
        return List.of(
                verb("cluster_status", "Shows the nodes, and which of them hold each replication group.")
                        .runs(ClusterVerbs::status),
                verb("set_cluster_name NAME", "Sets the name that clients and monitoring see.")
                        .says("Setting cluster name to {name}")
                        .runs(call -> call.api()
                                .put(
                                        call.route("cluster-name"),
                                        Json.object().put("name", call.arguments.get("NAME")))),
                verb("add_node NODE ADDRESS", "Adds the node that listens for its peers at ADDRESS, a HOST:PORT.")
                        .says("Adding node {node} at {address} to the cluster")
                        .runs(call -> call.api()
                                .post(
                                        call.route("cluster/nodes"),
                                        Json.object()
                                                .put("name", call.arguments.get("NODE"))
                                                .put("address", call.arguments.get("ADDRESS")))),
                removal("remove_node NODE", "Removes a node from the cluster."),
                removal("forget_cluster_node NODE", "Is remove_node, under rabbitmqctl's name."),
                verb("drain [NODE]", "Takes a node out of service for maintenance.")
                        .note(NODE_NOTE)
                        .says("Draining node {node}")
                        .runs(call -> call.api().put(call.route(NODE + "/drain"), Json.object())),
                verb("revive [NODE]", "Puts a drained node back into service.")
                        .note(NODE_NOTE)
                        .says("Reviving node {node}")
                        .deletes(NODE + "/drain"),
                verb("check_if_node_is_quorum_critical [NODE]", "Fails if stopping a node would cost a majority.")
                        .note(NODE_NOTE)
                        .says("Checking if node {node} is critical for quorum")
                        .runs(ClusterVerbs::checkQuorum),
                verb("await_online_nodes COUNT", "Waits until so many nodes run.")
                        .says("Will wait for at least {count} nodes to run")
                        .runs(call -> HealthVerbs.await(call, () -> requireOnline(call))));
    }

    private static Verb removal(String synopsis, String summary) {
        return verb(synopsis, summary)
                .says("Removing node {node} from the cluster")
                .deletes(NODE);
    }

    private static void status(Call call) {
        JsonNode cluster = call.api().get(call.route("cluster"));
        if (call.printer.isJson()) {
            ObjectNode status = Json.select(cluster, "cluster_id", "members", "groups");
            // The two lists that scripts read from rabbitmqctl.
            status.set("disk_nodes", Json.array(names(Json.elements(cluster.path("members")))));
            status.set("running_nodes", Json.array(running(cluster.path("members"))));
            call.printer.result(status);
            return;
        }
        call.printer.remark("Cluster " + cluster.path("cluster_id").asText());
        Columns.of("name address running drained").print(call, Json.elements(cluster.path("members")));
        if (!cluster.path("groups").isEmpty()) {
            call.printer.line("");
            Columns.of("group leader term replicas current log_bytes")
                    .from("group", "id")
                    .print(call, Json.elements(cluster.path("groups")));
        }
    }

    private static void checkQuorum(Call call) {
        boolean named = call.arguments.has("NODE") || call.arguments.has("--node");
        JsonNode verdict =
                call.api().get(call.route(named ? NODE + "/can-stop" : "health/checks/node-is-quorum-critical"));
        call.printer.result(verdict, "The node can stop without costing a majority");
    }

    private static void requireOnline(Call call) {
        long wanted = call.arguments.number("COUNT", 1).orElseThrow();
        int online = running(call.api().get(call.route("nodes"))).size();
        if (online < wanted) {
            throw Exit.UNAVAILABLE.because("%d of %d nodes run".formatted(online, wanted));
        }
    }

    private static List<String> running(JsonNode nodes) {
        return names(Json.elements(nodes).filter(node -> node.path("running").asBoolean()));
    }

    private static List<String> names(Stream<JsonNode> nodes) {
        return nodes.map(node -> node.path("name").asText()).toList();
    }
}
