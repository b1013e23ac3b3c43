package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static quarry.blackbox.Http.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The HTTP API, where a test needs the broker's log, its settings or its restart. */
@BlackBox
@QuarryOnly
class ManagedNodeIT {
    @AutoClose
    private final BrokerProcess broker = new BrokerProcess();

    private final Http admin = broker.http();

    @Test
    void whatTheApiAnsweredSurvivesACrash() throws Exception {
        broker.start();
        String vhost = admin.vhost();
        Http user = admin.user("monitoring", vhost, "/");
        Http deleted = admin.user("management", vhost);
        admin.put(
                "vhosts/" + vhost,
                json("{description: 'kept', tags: 'a', default_queue_type: 'quorum', tracing: true}"));
        admin.put(
                "topic-permissions/" + vhost + "/" + user.name(),
                json("{exchange: 'amq.topic', write: 'w', read: 'r'}"));
        admin.put("vhost-limits/" + vhost + "/max-queues", json("{value: 5}"));
        admin.put("user-limits/" + user.name() + "/max-connections", json("{value: 1}"));
        admin.put("policies/" + vhost + "/p", json("{pattern: 'q', definition: {'max-length': 9}}"));
        admin.put("operator-policies/" + vhost + "/p", json("{pattern: 'q', definition: {'max-length': 8}}"));
        admin.put("global-parameters/g", json("{value: [1, {a: 'b'}]}"));
        admin.put("queues/" + vhost + "/q", json("{durable: true}"));
        admin.delete("permissions/%2F/" + user.name());
        admin.delete("users/" + deleted.name());
        admin.post(
                "exchanges/" + vhost + "/amq.default/publish",
                json("{routing_key: 'q', payload: 'kept', payload_encoding: 'string'}"));
        Supplier<List<JsonNode>> everything = () -> Stream.of(
                        "vhosts?disable_stats=true",
                        "users",
                        "permissions",
                        "topic-permissions",
                        "policies",
                        "parameters",
                        "global-parameters",
                        "queues?disable_stats=true&enable_queue_totals=true")
                .map(admin::get)
                .toList();
        List<JsonNode> before = everything.get();
        assertThat(before).noneMatch(JsonNode::isEmpty);

        Client client = broker.killAndRestart();
        assertThat(everything.get()).isEqualTo(before);
        assertThat(user.connect(client, vhost)
                        .createChannel()
                        .basicGet("q", true)
                        .getBody())
                .asString(UTF_8)
                .isEqualTo("kept");
        assertThatThrownBy(() -> user.connect(client, vhost)).rootCause().hasMessageContaining("limit (1)");
        assertThat(deleted.status("GET", "whoami")).isEqualTo(401);
    }

    @Test
    void theDefaultVhostCanBeDeletedAndCreatedAgain() throws Exception {
        Client client = broker.start();
        client.channel().queueBind(client.queue("old"), "amq.rabbitmq.event", "#");
        admin.delete("vhosts/%2F");
        String other = admin.vhost();
        assertThat(admin.get("vhosts").findValuesAsText("name")).containsExactly(other);

        admin.put("vhosts/%2F", "{}");
        assertThat(admin.get("queues")).isEmpty();
        assertThat(client.connect().isOpen()).isTrue();
    }

    @Test
    void failedLoginsAreSlowedAndLoggedWithoutThePasswordAndLockNobodyOut() throws Exception {
        Client client = broker.start();
        Http user = admin.user("management", "/");
        Http guesser = admin.as(user.name(), "hunter2");
        long start = System.nanoTime();
        assertThat(guesser.status("GET", "whoami")).isEqualTo(401);
        assertThatThrownBy(() -> guesser.connect(client, "/")).hasMessageContaining("ACCESS_REFUSED");
        assertThat(guesser.status("GET", "whoami")).isEqualTo(401);
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(125 + 250 + 500));

        assertThat(user.status("GET", "whoami")).isEqualTo(200);
        assertThat(admin.as("x\nFORGED", "").status("GET", "whoami")).isEqualTo(401);
        admin.get("auth/hash_password/hunter2");
        assertThat(broker.log())
                .filteredOn(line -> line.contains("A login from 127.0.0.1 is refused: user '" + user.name()))
                .hasSize(3);
        assertThat(broker.log())
                .noneMatch(
                        line -> line.contains("hunter2") || line.contains(Http.PASSWORD) || line.startsWith("FORGED"));
    }

    @Test
    void anAlarmFailsTheHealthChecksAndRefusesPublishes() throws Exception {
        broker.set("QUARRY_DISK_FREE_LIMIT", "1000000G");
        broker.start();
        for (String check : List.of("alarms", "local-alarms")) {
            Http.Answer answer = admin.send("GET", "health/checks/" + check, null);
            assertThat(answer.status()).isEqualTo(503);
            assertThat(answer.json().findValuesAsText("resource")).containsExactly("disk");
        }
        assertThat(admin.get("nodes").at("/0/disk_free_alarm").asBoolean()).isTrue();
        Http.Answer answer = admin.send(
                "POST",
                "exchanges/%2F/amq.topic/publish",
                json("{routing_key: '', payload: '', payload_encoding: 'string'}"));
        assertThat(answer.status()).isEqualTo(503);
        assertThat(answer.reason()).endsWith("low on disk");
    }

    @Test
    @JvmOnly
    void largeRequestsAtOnceDoNotExhaustASmallHeap() throws Exception {
        broker.set("JAVA_OPTS", "-Xmx128m -XX:TieredStopAtLevel=1");
        Client client = broker.start();
        String queue = client.queue();
        String publish = "exchanges/%2F/amq.default/publish";
        Function<Integer, byte[]> ofMegabytes = size -> json("{routing_key: '%s', payload_encoding: 'string'}", queue)
                .<ObjectNode>deepCopy()
                .put("payload", "é" + "x".repeat(size * 1_000_000) + "你")
                .toString()
                .getBytes(UTF_8);
        byte[] body = ofMegabytes.apply(7);
        List<CompletableFuture<Integer>> uploads = IntStream.range(0, 16)
                .mapToObj(i -> CompletableFuture.supplyAsync(
                        () -> admin.send("POST", publish, body).status(), task -> new Thread(task).start()))
                .toList();
        List<Integer> statuses = uploads.stream().map(CompletableFuture::join).toList();
        assertThat(statuses).contains(200).isSubsetOf(200, 503);
        assertThat(client.depth(queue)).isEqualTo(Collections.frequency(statuses, 200));
        assertThat(admin.send("POST", publish, ofMegabytes.apply(15)).status()).isEqualTo(413);

        client.channel().queuePurge(queue);
        client.publish("", queue, "\0".repeat(16_000_000));
        HttpRequest.Builder get = admin.request(
                "POST",
                Http.path("queues", "/", queue, "get"),
                json("{count: 1, ackmode: 'ack_requeue_false', encoding: 'auto'}"));
        try (InputStream answer =
                Http.exchange(get, HttpResponse.BodyHandlers.ofInputStream()).body()) {
            assertThat(answer.transferTo(OutputStream.nullOutputStream())).isGreaterThan(6 * 16_000_000);
        }
    }
}
