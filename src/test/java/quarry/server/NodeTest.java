package quarry.server;

import static io.restassured.RestAssured.get;
import static io.restassured.RestAssured.given;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.MessageProperties;
import io.netty.util.ResourceLeakDetector;
import io.quarkus.test.common.QuarkusTestResourceLifecycleManager;
import io.quarkus.test.common.WithTestResource;
import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.vertx.http.HttpServer;
import io.restassured.response.Response;
import io.vertx.core.Vertx;
import io.vertx.core.impl.VertxInternal;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.io.File;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.util.Files;
import org.junit.jupiter.api.MethodOrderer.OrderAnnotation;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import quarry.broker.report.Metric;

/** Follows one node through its life, so the tests run in order. */
@QuarkusTest
@WithTestResource(NodeTest.FreshSettings.class)
@TestMethodOrder(OrderAnnotation.class)
class NodeTest {
    private static final String PASSWORD = "pa$$${word}";
    private static int amqpPort;

    @Inject
    Node node;

    @Inject
    Ports ports;

    @Inject
    HttpServer http;

    @Inject
    Vertx vertx;

    @Test
    @Order(1)
    void startingNodeIsOnlyLive() {
        assertThat(passingProbes()).containsExactly("live");
        assertThat(callApi("whoami").statusCode()).isEqualTo(503);
    }

    @Test
    @Order(2)
    void startedNodePassesEveryProbe() {
        assertThat(node.start()).isTrue();
        amqpPort = ports.all().get(0).port();
        assertThat(passingProbes()).containsExactly("live", "started", "ready");
    }

    @Test
    @Order(3)
    void everyMetricOfTheBrokerIsExported() {
        String metrics = fetch("/metrics").asString();
        assertThat(Metric.values())
                .allSatisfy(metric -> assertThat(metrics).contains("\n" + metric.metricName(), metric.description()));
    }

    @Test
    @Order(3)
    void metricsFollowAConfirmedPublish() throws Exception {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost("127.0.0.1");
        factory.setPort(amqpPort);
        factory.setUsername("ops");
        factory.setPassword(PASSWORD);
        try (Connection connection = factory.newConnection()) {
            Channel channel = connection.createChannel();
            channel.queueDeclare("orders", true, false, false, null);
            double syncs = metric("quarry_store_syncs_total");

            channel.confirmSelect();
            channel.basicPublish("", "orders", MessageProperties.PERSISTENT_BASIC, new byte[100]);
            channel.waitForConfirmsOrDie(10_000);

            await().untilAsserted(() -> {
                assertThat(metric("rabbitmq_connections")).isEqualTo(1);
                assertThat(metric("rabbitmq_global_messages_received_total")).isEqualTo(1);
                assertThat(metric("quarry_store_syncs_total")).isGreaterThan(syncs);
            });
        }
    }

    @Test
    @Order(3)
    void routeThatStatesNoRuleRefusesEvenAnAdministrator() {
        assertThat(callApi("whoami").statusCode()).isEqualTo(200);
        assertThat(callApi("forgotten").statusCode()).isEqualTo(401);
    }

    @Test
    @Order(4)
    void stoppedNodeIsNotReady() {
        node.stop();
        assertThat(passingProbes()).containsExactly("live", "started");
        assertThat(callApi("whoami").statusCode()).isEqualTo(503);
    }

    @Test
    void eventLoopsFollowTheSetting() {
        assertThat(((VertxInternal) vertx).getEventLoopGroup()).hasSize(3);
    }

    @Test
    void leakDetectionIsOff() {
        assertThat(ResourceLeakDetector.isEnabled()).isFalse();
    }

    @Test
    @EnabledOnOs(
            value = OS.LINUX,
            architectures = {"amd64", "aarch64"})
    void socketsUseEpoll() {
        assertThat(vertx.isNativeTransportEnabled()).isTrue();
    }

    private List<String> passingProbes() {
        return Stream.of("live", "started", "ready")
                .filter(probe -> fetch("/q/health/" + probe).statusCode() == 200)
                .toList();
    }

    private double metric(String name) {
        return fetch("/metrics")
                .asString()
                .lines()
                .filter(line -> line.matches(name + "[ {].*"))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .reduce(Double::sum)
                .orElseThrow(() -> new AssertionError("no metric " + name));
    }

    private Response callApi(String path) {
        return given().auth()
                .preemptive()
                .basic("ops", PASSWORD)
                .get("http://127.0.0.1:" + http.getPort() + "/api/" + path);
    }

    private Response fetch(String path) {
        return get("http://127.0.0.1:" + http.getManagementPort() + path);
    }

    @Path("/api")
    public static final class ForgetfulResource {
        @GET
        @Path("forgotten")
        public String get() {
            return "a secret";
        }
    }

    public static final class FreshSettings implements QuarkusTestResourceLifecycleManager {
        private File dataDir;

        @Override
        public Map<String, String> start() {
            dataDir = Files.newTemporaryFolder();
            var settings = new HashMap<>(Map.of(
                    "quarry.data-dir", dataDir.toString(),
                    "quarry.amqp-port", "0",
                    "quarkus.http.test-port", "0",
                    "quarkus.management.test-port", "0",
                    "quarry.default-user", "ops",
                    "quarry.default-pass", PASSWORD,
                    "quarry.event-loops", "3"));
            for (String protocol : new String[] {"mqtt", "mqtt-ws", "stomp", "stomp-ws"}) {
                settings.put("quarry." + protocol + "-port", "off");
            }
            return settings;
        }

        @Override
        public void stop() {
            Files.delete(dataDir);
        }
    }
}
