package quarry.management;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.vertx.core.Future;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.jboss.resteasy.reactive.RestPath;
import quarry.broker.Product;
import quarry.broker.member.ClusterControl;
import quarry.broker.report.History;
import quarry.broker.report.Metric;
import quarry.broker.report.NodeReport;
import quarry.meter.SteadyClock;
import quarry.net.Listener;
import quarry.queue.QueueType;
import quarry.topology.User.Role;

/** The broker as a whole, and its nodes. */
@Path("/api")
public final class OverviewResource {
    @GET
    @Path("overview")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Response> get(@Context Call call) {
        Statistics statistics = new Statistics(call.query());
        Future<ObjectNode> overview = call.user().has(Role.MONITORING)
                ? call.reports().nodes().compose(nodes -> call.offLoop(() -> ofBroker(call, statistics, nodes)))
                : call.reports()
                        .vhosts(null)
                        .compose(vhosts -> call.offLoop(() -> ofOwnVhosts(call, statistics, vhosts)));
        return overview.map(call::answer).toCompletionStage();
    }

    private static ObjectNode ofBroker(Call call, Statistics statistics, List<NodeReport> nodes) {
        ObjectNode json = describe(call, statistics, nodes.stream().map(NodeReport::history));
        ArrayNode listeners = json.put("node", call.broker().nodeName()).putArray("listeners");
        nodes.forEach(node -> node.ports()
                .forEach(port -> listeners
                        .addObject()
                        .put("node", node.name())
                        .put("protocol", port.protocol())
                        .put("ip_address", port.address())
                        .put("port", port.number())
                        .put("tls", new Listener(port.protocol(), port.address(), port.number()).isSecure())
                        .putObject("socket_opts")));
        json.putArray("contexts");
        return json;
    }

    private static ObjectNode ofOwnVhosts(Call call, Statistics statistics, Map<String, History> vhosts) {
        return describe(
                call,
                statistics,
                call.vhosts(Reach.MEMBERS).stream().map(own -> vhosts.getOrDefault(own.name(), History.NONE)));
    }

    private static ObjectNode describe(Call call, Statistics statistics, Stream<History> parts) {
        History history = History.sum(parts.toList());
        ObjectNode json = versions(call, Json.object())
                .put("management_version", Product.RABBITMQ_VERSION)
                .put("cluster_name", call.schema().parameters().clusterName())
                .put("default_queue_type", QueueType.CLASSIC.toString())
                .put("is_op_policy_updating_enabled", true)
                .put("disable_stats", !statistics.areEnabled())
                .put("enable_queue_totals", call.query().flag("enable_queue_totals"));
        json.putObject("object_totals")
                .put("connections", history.get(Metric.CONNECTIONS))
                .put("channels", history.get(Metric.CHANNELS))
                .put("consumers", history.get(Metric.CONSUMERS))
                .put("queues", history.get(Metric.QUEUES))
                .put(
                        "exchanges",
                        call.vhosts(Reach.MEMBERS_AND_MONITORS).stream()
                                .mapToInt(vhost -> vhost.exchanges().size())
                                .sum());
        if (statistics.areEnabled()) {
            json.set("queue_totals", statistics.addLengths(Json.object(), history));
            json.set("message_stats", statistics.counters(Statistics.OF_CHANNEL, history));
            json.set("churn_rates", statistics.counters(Statistics.CHURN, history));
        }
        return json;
    }

    private static ObjectNode versions(Call call, ObjectNode json) {
        ArrayNode types = json.put("product_name", Product.NAME)
                .put("product_version", Product.VERSION)
                .put("rabbitmq_version", Product.RABBITMQ_VERSION)
                .put("rates_mode", "basic")
                .putArray("exchange_types");
        for (String type : call.schema().exchangeTypes().names()) {
            types.addObject()
                    .put("name", type)
                    .put("description", type + " exchange")
                    .put("enabled", true);
        }
        return json;
    }

    @GET
    @Path("nodes")
    @Allow(Role.MONITORING)
    public CompletionStage<Void> listNodes(@Context Call call) {
        Statistics statistics = new Statistics(call.query());
        return new Listing<ObjectNode>(call, node -> node)
                .orderedBy("name", node -> node.path("name").asText())
                .answer(describeNodes(call, statistics));
    }

    @GET
    @Path("nodes/{name}")
    @Allow(Role.MONITORING)
    public CompletionStage<Response> getNode(@Context Call call, @RestPath String name) {
        Statistics statistics = new Statistics(call.query());
        return describeNodes(call, statistics)
                .map(nodes -> call.answer(ApiException.first(nodes.stream()
                        .filter(node -> node.path("name").asText().equals(name))
                        .toList())))
                .toCompletionStage();
    }

    /** A member that gives no report is listed as not running. */
    private static Future<List<ObjectNode>> describeNodes(Call call, Statistics statistics) {
        Optional<ClusterControl> cluster = ClusterControl.of(call.broker());
        return call.reports().nodes().map(reports -> {
            Map<String, ObjectNode> nodes = new TreeMap<>();
            cluster.map(ClusterControl::members)
                    .orElse(List.of())
                    .forEach(name -> nodes.put(
                            name,
                            Json.object().put("name", name).put("type", "disc").put("running", false)));
            reports.forEach(node -> nodes.put(node.name(), describe(call, node, statistics)));
            nodes.forEach((name, json) -> json.put(
                    "being_drained", cluster.isPresent() && cluster.get().isDrained(name)));
            return List.copyOf(nodes.values());
        });
    }

    static Future<NodeReport> findNode(Call call, String name) {
        return call.reports()
                .nodes()
                .map(nodes -> ApiException.first(
                        nodes.stream().filter(node -> node.name().equals(name)).toList()));
    }

    private static ObjectNode describe(Call call, NodeReport node, Statistics statistics) {
        ObjectNode json = versions(call, Json.object().put("name", node.name()))
                .put("type", "disc")
                .put("running", true)
                .put("uptime", SteadyClock.millis() - node.startedAtMillis())
                .put("processors", node.eventLoops())
                .put("mem_used", node.memory().bytes())
                .put("mem_limit", node.memory().limitBytes())
                .put("mem_alarm", node.memory().alarm())
                .put("disk_free", node.freeDisk().bytes())
                .put("disk_free_limit", node.freeDisk().limitBytes())
                .put("disk_free_alarm", node.freeDisk().alarm())
                .set("partitions", Json.array());
        return json.setAll(statistics.counters(Statistics.CHURN, node.history()));
    }
}
