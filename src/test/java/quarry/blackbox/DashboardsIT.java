package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Client.eventually;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs what is in {@code grafana/} on a Prometheus that scrapes a cluster under load, and a single node. */
@BlackBox
@QuarryOnly
@EnabledIf(value = "quarry.blackbox.Prometheus#isInstalled", disabledReason = "needs prometheus on the PATH")
class DashboardsIT {
    private static final int NODES = 3;
    private static final int BACKLOG_PER_NODE = 2;
    private static final Pattern METRIC = Pattern.compile("(?:quarry|rabbitmq)_\\w+");

    @TempDir
    private static Path folder;

    @AutoClose
    private static final ClusterProcesses cluster = new ClusterProcesses(NODES);

    @AutoClose
    private static final BrokerProcess single = new BrokerProcess();

    @AutoClose
    private static Prometheus prometheus;

    private static final Map<Client, String> busyQueues = new HashMap<>();

    @BeforeAll
    static void start() throws Exception {
        single.launch();
        cluster.start();
        var nodes = new ArrayList<String>();
        for (int node = 0; node < NODES; node++) {
            nodes.add(prepare(cluster.node(node)));
        }
        single.awaitLogin();
        prometheus = new Prometheus(folder, Map.of("cluster", nodes, "single", List.of(prepare(single))));
        eventually()
                .ignoreExceptionsInstanceOf(IOException.class)
                .until(() -> prometheus.query("up == 1").size() == NODES + 1);
    }

    /** Leaves a backlog and a consumer on a node, and gives the address to scrape. */
    private static String prepare(BrokerProcess node) throws Exception {
        Client client = node.client();
        client.queue("first", "second");
        String busy = client.queue();
        var consumer = client.newChannel();
        consumer.basicConsume(
                busy, (tag, message) -> consumer.basicAck(message.getEnvelope().getDeliveryTag(), false), tag -> {});
        busyQueues.put(client, busy);
        return new Metrics(node).address();
    }

    private static void publishEverywhere() throws Exception {
        for (var busy : busyQueues.entrySet()) {
            busy.getKey().publish("", busy.getValue(), "x".repeat(1000), "y");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"overview", "queues", "storage"})
    void everyQueryOfADashboardGivesNumbers(String name) throws Exception {
        JsonNode dashboard = new ObjectMapper().readTree(new File("grafana/dashboards/" + name + ".json"));
        assertThat(dashboard.findValues("expr")).hasSizeGreaterThan(10);
        for (JsonNode variable : dashboard.at("/templating/list")) {
            if (variable.path("type").asText().equals("query")) {
                awaitNumbers(
                        variable.path("query").asText().replaceAll("label_values\\((.*), \\w+\\)", "$1"), "cluster");
            }
        }
        for (String query : dashboard.findValuesAsText("expr")) {
            awaitNumbers(query, "cluster");
            if (!query.contains("quarry_raft_") || query.contains("quarry_store_")) {
                awaitNumbers(query, "single");
            }
        }
    }

    private static void awaitNumbers(String query, String job) {
        String filled = query.replaceAll("\\$(namespace|vhost|queue)", ".*")
                .replace("$job", job)
                .replace(
                        "$cluster",
                        single.http().get("cluster-name").path("name").asText())
                .replace("$top", "10")
                .replace("$__rate_interval", "1m");
        eventually().untilAsserted(() -> {
            publishEverywhere();
            assertThat(prometheus.query(filled)).as(filled).isNotEmpty().allMatch(Double::isFinite);
        });
    }

    @Test
    void everyMetricOfTheAlertsIsServed() throws Exception {
        List<String> names = new YAMLMapper()
                .readTree(new File("grafana/alerts.yaml")).findValuesAsText("expr").stream()
                        .flatMap(rule -> METRIC.matcher(rule).results().map(MatchResult::group))
                        .filter(metric -> !metric.startsWith("quarry_tls_"))
                        .toList();

        assertThat(names).isNotEmpty().allSatisfy(metric -> awaitNumbers(metric, "cluster"));
    }

    @Test
    void theNodesSharesAddUpToTheCluster() throws Exception {
        awaitSum("rabbitmq_queues", 2 * NODES);
        awaitSum("rabbitmq_queue_messages", BACKLOG_PER_NODE * NODES);
        awaitSum("rabbitmq_detailed_queue_messages_ready", BACKLOG_PER_NODE * NODES);
        awaitSum("rabbitmq_global_consumers", NODES);
        awaitSum("rabbitmq_consumers", NODES);
        awaitSum(
                "quarry_raft_is_leader",
                cluster.http(0).get("cluster").path("groups").size());
    }

    private static void awaitSum(String metric, double expected) {
        eventually()
                .untilAsserted(() -> assertThat(prometheus.query("sum(" + metric + "{job='cluster'})"))
                        .as(metric)
                        .containsExactly(expected));
    }
}
