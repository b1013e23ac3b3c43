package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Client.eventually;
import static quarry.blackbox.Http.json;
import static quarry.blackbox.Http.path;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.Channel;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The requests that KEDA, Terraform's provider, NServiceBus and rabbitmqadmin make, and the fields that they read. */
@BlackBox
class HttpToolsIT {
    private Http http;
    private String vhost;

    @BeforeEach
    void createVhost(Http guest) {
        http = guest;
        vhost = http.vhost();
    }

    @Test
    void kedaReadsOneQueueOrAllThatMatch(Client client) throws Exception {
        Channel channel = http.connect(client, vhost).createChannel();
        for (String queue : List.of("jobs.a", "jobs.b", "other")) {
            channel.queueDeclare(queue, true, false, false, null);
            channel.basicPublish("", queue, null, new byte[1]);
            channel.basicPublish("", queue, null, new byte[1]);
            eventually().until(() -> channel.basicGet(queue, false) != null);
        }
        Http keda = http.user("monitoring", vhost);
        eventually().untilAsserted(() -> {
            JsonNode page = keda.get("queues/" + vhost + "?page=1&use_regex=true&pagination=false&page_size=100&name="
                    + path("^jobs\\..+$"));
            assertThat(page.get("page_count").asInt()).isOne();
            assertThat(page.get("items").findValuesAsText("name")).containsExactly("jobs.a", "jobs.b");
            for (JsonNode queue : List.of(page.at("/items/0"), keda.get("queues/" + vhost + "/other"))) {
                assertThat(Stream.of("messages", "messages_ready", "messages_unacknowledged")
                                .map(field -> queue.path(field).asInt()))
                        .containsExactly(2, 1, 1);
                assertThat(queue.at("/message_stats/publish_details/rate").isNumber())
                        .isTrue();
                assertThat(queue.at("/message_stats/deliver_get_details/rate").isNumber())
                        .isTrue();
            }
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            vhosts/V-2              | {description: 'd', tracing: true, default_queue_type: 'quorum'}
            users/U                 | {tags: ['management', 'x']}
            permissions/V/U         | {configure: '^a', write: '', read: '.*'}
            exchanges/V/x           | {type: 'topic', durable: true, auto_delete: false, arguments: {'alternate-exchange': 'y'}}
            queues/V/q              | {durable: true, auto_delete: false, arguments: {'x-queue-type': 'quorum', 'x-message-ttl': 134217728000}}
            policies/V/p            | {pattern: '.*', priority: 3, 'apply-to': 'queues', definition: {'max-length': 5}}
            operator-policies/V/p   | {pattern: '.*', priority: 3, 'apply-to': 'queues', definition: {'max-length': 5}}
            global-parameters/V     | {value: {a: [1, 'b']}}
            """)
    void terraformReadsBackWhatItWroteAndTakesA404ForGone(String resource, String body) {
        String path = resource.replace("V", vhost).replace("U", http.user("").name());
        http.put(path, json(body));
        JsonNode read = http.get(path);
        json(body)
                .forEachEntry(
                        (field, value) -> assertThat(read.get(field)).as(field).isEqualTo(value));
        assertThat(List.of(http.status("DELETE", path), http.status("GET", path), http.status("DELETE", path)))
                .containsExactly(204, 404, 404);
    }

    @ParameterizedTest
    @ValueSource(strings = {"q", "e"})
    void terraformFindsEachBindingByItsLocation(String type) {
        http.put(path(type.equals("q") ? "queues" : "exchanges", vhost, "to"), json("{durable: true}"));
        String between = path("bindings", vhost, "e", "amq.headers", type, "to");
        Map<String, JsonNode> byId = new HashMap<>();
        for (String body : List.of(
                "{routing_key: '', arguments: {}}",
                "{routing_key: 'a/b c.#*~', arguments: {}}",
                "{routing_key: '', arguments: {a: 1}}",
                "{routing_key: 'k', arguments: {a: 1}}",
                "{routing_key: 'k', arguments: {a: 2}}")) {
            String location = http.send("POST", between, json(body))
                    .headers()
                    .firstValue("Location")
                    .orElseThrow();
            byId.put(URLDecoder.decode(location.substring(location.lastIndexOf('/') + 1), UTF_8), json(body));
        }
        assertThat(byId).hasSize(5).containsKeys("~", "a%2Fb+c.%23%2A%7E");
        assertThat(http.get(between).findValuesAsText("properties_key"))
                .containsExactlyInAnyOrderElementsOf(byId.keySet());
        byId.forEach((id, body) -> {
            assertThat(http.get(between + "/" + path(id) + "?columns=routing_key,arguments"))
                    .isEqualTo(body);
            http.delete(between + "/" + path(id));
            assertThat(http.status("DELETE", between + "/" + path(id))).isEqualTo(404);
        });
    }

    @Test
    void terraformSetsAndLiftsLimits() {
        String user = http.user("").name();
        for (String limits : List.of("vhost-limits/" + vhost, "user-limits/" + user)) {
            assertThat(http.send("PUT", limits + "/max-connections", json("{value: 7}"))
                            .status())
                    .isEqualTo(204);
            assertThat(http.get(limits).at("/0/value")).isEqualTo(json("{'max-connections': 7}"));
            http.delete(limits + "/max-connections");
            assertThat(http.get(limits)).isEmpty();
        }
    }

    @Test
    @QuarryOnly("RabbitMQ has plugins for both")
    void shovelsAndFederationAreRefusedByName() {
        JsonNode body = json("{value: {uri: 'amqp://'}}");
        assertThat(http.send("PUT", path("parameters", "shovel", vhost, "s"), body)
                        .reason())
                .isEqualTo("shovels are not supported");
        assertThat(http.send("GET", "shovels", null).reason()).isEqualTo("shovels are not supported");
        assertThat(http.send("PUT", path("parameters", "federation-upstream", vhost, "f"), body)
                        .reason())
                .isEqualTo("federation is not supported");
        assertThat(http.send("GET", "federation-links", null).reason()).isEqualTo("federation is not supported");
    }

    @Test
    void nServiceBusChecksTheBrokerAndRaisesItsDeliveryLimit() {
        JsonNode overview = http.get("overview");
        assertThat(overview.get("rabbitmq_version").asText()).matches("4\\.\\d+\\.\\d+");
        assertThat(overview.get("disable_stats")).isEqualTo(json("false"));
        assertThat(http.get("feature-flags?columns=name,state"))
                .contains(json("{name: 'stream_queue', state: 'enabled'}"));

        String queue = path("queues", vhost, "endpoint");
        http.put(queue, json("{durable: true, arguments: {'x-queue-type': 'quorum'}}"));
        eventually()
                .untilAsserted(() -> assertThat(http.get(queue + "?columns=type,effective_policy_definition"))
                        .isEqualTo(json("{type: 'quorum', effective_policy_definition: {}}")));
        http.put(
                path("policies", vhost, "nsb"),
                json(
                        "{pattern: '^endpoint$', 'apply-to': 'quorum_queues', priority: 0, definition: {'delivery-limit': 100000}}"));
        eventually()
                .untilAsserted(
                        () -> assertThat(http.get(queue + "?columns=policy,delivery_limit,effective_policy_definition"))
                                .isEqualTo(
                                        json(
                                                "{policy: 'nsb', delivery_limit: 100000, effective_policy_definition: {'delivery-limit': 100000}}")));
    }

    @Test
    void rabbitmqadminFindsTheFieldsThatItRequires() {
        http.put(path("queues", vhost, "q"), json("{durable: true}"));
        assertThat(http.get(path("queues", vhost)).get(0).fieldNames())
                .toIterable()
                .contains("name", "vhost", "type", "durable", "auto_delete", "exclusive", "arguments", "node");
        assertThat(http.get("overview").fieldNames())
                .toIterable()
                .contains(
                        "cluster_name",
                        "node",
                        "product_name",
                        "product_version",
                        "churn_rates",
                        "queue_totals",
                        "object_totals",
                        "message_stats");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            is-in-service,                  200
            ready-to-serve-clients,         200
            below-node-connection-limit,    200
            protocol-listener/amqp091,      200
            'protocol-listener/amqp,http',  200
            'protocol-listener/amqp,amqps', 503
            port-listener/http,             400
            certificate-expiration/1/years, 200
            certificate-expiration/1/eons,  400
            """)
    void probesGetRabbitMqsAnswers(String check, int status) {
        assertThat(http.status("GET", "health/checks/" + check)).isEqualTo(status);
    }
}
