package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Client.eventually;
import static quarry.blackbox.Http.json;
import static quarry.blackbox.Http.path;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.Channel;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Publishing and getting over HTTP, and the figures that follow. */
@BlackBox
@QuarryOnly
class HttpMessagesIT {
    private static final int MIB = 1024 * 1024;
    private static final String PUBLISH = "exchanges/%2F/amq.default/publish";

    private Http http;
    private Client client;

    @BeforeEach
    void connect(Http guest, Client amqp) {
        http = guest;
        client = amqp;
    }

    private JsonNode get(String queue, long count, String ackmode) {
        return http.post(path("queues", "/", queue, "get"), getting(count, ackmode));
    }

    private static JsonNode getting(long count, String ackmode) {
        return json("{count: %d, ackmode: '%s', encoding: 'auto'}", count, ackmode);
    }

    private static Map<String, Object> message(String queue, byte[] payload) {
        return Map.of(
                "routing_key",
                queue,
                "payload",
                Base64.getEncoder().encodeToString(payload),
                "payload_encoding",
                "base64");
    }

    @Test
    void everyPropertyComesBackAsItWasPublished() throws Exception {
        String queue = client.queue();
        JsonNode properties = json("""
                {content_type: 'a', content_encoding: 'b', delivery_mode: 2, priority: 200, correlation_id: 'c',
                 reply_to: 'd', expiration: '600000', message_id: 'e', timestamp: 1800000000, type: 'f', user_id: 'guest',
                 app_id: 'g', cluster_id: 'h', headers: {n: 1, half: 0.5, yes: true, list: ['x', {deep: null}]}}""");
        http.post(
                PUBLISH,
                Map.of("routing_key", queue, "payload", "", "payload_encoding", "string", "properties", properties));
        assertThat(get(queue, 1, "ack_requeue_true").at("/0/properties")).isEqualTo(properties);
        assertThat(client.channel().basicGet(queue, true).getProps().getPriority())
                .isEqualTo(200);
    }

    @Test
    void theLargestMessageGoesInAndComesOutAndALargerOneIsRefused() throws Exception {
        String queue = client.queue();
        byte[] largest = new byte[16 * MIB];
        new Random(1).nextBytes(largest);
        http.post(PUBLISH, message(queue, largest));
        Http.Answer refusal = http.send("POST", PUBLISH, message(queue, new byte[16 * MIB + 1]));
        assertThat(refusal.reason()).contains("larger than configured max size");

        JsonNode got = get(queue, 5, "ack_requeue_false");
        assertThat(got).hasSize(1);
        assertThat(Arrays.mismatch(got.at("/0/payload").binaryValue(), largest)).isEqualTo(-1);
    }

    @Test
    void longTextSurvivesEscapingAndACutThroughACharacterIsShownInBase64() throws Exception {
        String text = "你\"好\\\n\0é😀".repeat(20_000);
        String queue = client.queue(text, "");
        assertThat(get(queue, 9, "ack_requeue_true").findValuesAsText("payload"))
                .containsExactly(text, "");

        JsonNode cut = http.post(
                path("queues", "/", queue, "get"),
                json("{count: 1, ackmode: 'ack_requeue_true', encoding: 'auto', truncate: 2}"));
        assertThat(cut.at("/0/payload").asText()).isEqualTo("5L0=");
        assertThat(cut.at("/0/payload_bytes").asInt()).isEqualTo(text.getBytes(UTF_8).length);
    }

    @Test
    void aLargeCountGivesEachMessageOnceAndInOrder() throws Exception {
        String[] bodies = IntStream.range(0, 3000).mapToObj(String::valueOf).toArray(String[]::new);
        String queue = client.queue(bodies);
        assertThat(get(queue, Long.MAX_VALUE, "ack_requeue_true").findValuesAsText("payload"))
                .containsExactly(bodies);
        assertThat(get(queue, 2999, "ack_requeue_false").findValuesAsText("payload"))
                .containsExactly(Arrays.copyOf(bodies, 2999));
        awaitCounts(queue, 1, 0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ack_requeue_false", "reject_requeue_false"})
    void aGetTakesOnlyWhatItsClientReadsAndLosesNothingWhenItLeaves(String ackmode) throws Exception {
        String queue =
                client.queue(Collections.nCopies(400, "x".repeat(MIB / 8)).toArray(String[]::new));
        try (Socket socket = new Socket()) {
            socket.setReceiveBufferSize(4096);
            socket.connect(
                    new InetSocketAddress(http.server().getHost(), http.server().getPort()));
            String body = getting(400, ackmode).toString();
            String request =
                    "POST /api/queues/%%2F/%s/get HTTP/1.1\r\nHost: x\r\nAuthorization: %s\r\nContent-Length: %d\r\n\r\n%s"
                            .formatted(queue, http.authorization(), body.length(), body);
            socket.getOutputStream().write(request.getBytes(UTF_8));
            assertThat(socket.getInputStream().readNBytes(MIB)).hasSize(MIB);
            assertThat(client.depth(queue)).isBetween(200, 392);
        }
        awaitCounts(queue, 400, 0);
    }

    private void awaitCounts(String queue, int ready, int unacknowledged) {
        eventually()
                .untilAsserted(() -> assertThat(http.get(
                                path("queues", "/", queue) + "?columns=messages_ready,messages_unacknowledged"))
                        .isEqualTo(json("{messages_ready: %d, messages_unacknowledged: %d}", ready, unacknowledged)));
    }

    @Test
    void aPublishThatAFullQueueRefusesIsAnError() throws Exception {
        String queue = client.name();
        http.put(path("queues", "/", queue), json("{arguments: {'x-max-length': 1, 'x-overflow': 'reject-publish'}}"));
        http.post(PUBLISH, message(queue, new byte[1]));
        Http.Answer answer = http.send("POST", PUBLISH, message(queue, new byte[1]));
        assertThat(answer.status()).isEqualTo(400);
        assertThat(answer.reason()).contains("Check queue limits");
    }

    @Test
    void countsAreCurrentAtEveryLevel() throws Exception {
        String vhost = http.vhost();
        Http user = http.user("management", vhost);
        Channel channel = user.connect(client, vhost).createChannel();
        channel.confirmSelect();
        channel.queueBind(channel.queueDeclare("q", true, false, false, null).getQueue(), "amq.direct", "k");
        for (String key : List.of("k", "k", "k", "nowhere")) {
            channel.basicPublish("amq.direct", key, null, new byte[1]);
        }
        channel.waitForConfirmsOrDie(Client.PATIENCE.toMillis());
        channel.basicAck(channel.basicGet("q", false).getEnvelope().getDeliveryTag(), false);
        channel.basicGet("q", false);

        String columns = "?columns=message_stats.publish,message_stats.deliver_get,message_stats.ack";
        JsonNode ofChannel = json("{message_stats: {publish: 4, deliver_get: 2, ack: 1}}");
        assertThat(user.get("queues/" + vhost + "/q" + columns))
                .isEqualTo(json("{message_stats: {publish: 3, deliver_get: 2, ack: 1}}"));
        assertThat(user.get("channels" + columns)).containsExactly(ofChannel);
        assertThat(user.get("vhosts" + columns)).containsExactly(ofChannel);
        assertThat(user.get("overview" + columns)).isEqualTo(ofChannel);
        assertThat(user.get("exchanges/" + vhost
                        + "/amq.direct?columns=message_stats.publish_in,message_stats.publish_out"))
                .isEqualTo(json("{message_stats: {publish_in: 4, publish_out: 3}}"));
        assertThat(user.get("overview?columns=object_totals,queue_totals.messages,queue_totals.messages_ready"))
                .isEqualTo(json("""
                {object_totals: {connections: 1, channels: 1, consumers: 0, queues: 1, exchanges: 7},
                 queue_totals: {messages: 2, messages_ready: 1}}"""));
    }

    @Test
    void samplesShowWhenMessagesArrived() throws Exception {
        String path = path("queues", "/", client.queue("a", "b", "c"))
                + "?lengths_age=60&lengths_incr=5&msg_rates_age=60&msg_rates_incr=30";
        assertThat(http.get(path).at("/message_stats/publish_details/rate").asDouble())
                .isPositive();
        eventually().pollInterval(Duration.ofMillis(200)).untilAsserted(() -> {
            JsonNode queue = http.get(path);
            assertThat(queue.get("messages_details").findValuesAsText("sample"))
                    .hasSize(13)
                    .startsWith("3")
                    .endsWith("0");
            assertThat(queue.at("/message_stats/publish_details").findValuesAsText("sample"))
                    .containsExactly("3", "0", "0");
            assertThat(queue.at("/message_stats/publish_details/avg_rate").asDouble())
                    .isEqualTo(0.05);
        });
    }

    @Test
    void statisticsCanBeLeftOutWithOrWithoutTheTotals() throws Exception {
        String path = path("queues", "/", client.queue("a"))
                + "?columns=messages,messages_details,message_stats&disable_stats=true";
        assertThat(http.get(path)).isEmpty();
        assertThat(http.get(path + "&enable_queue_totals=true")).isEqualTo(json("{messages: 1}"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"messages", "message_stats.publish"})
    void queuesAreSortedByTheSizeOfANumber(String field) throws Exception {
        String vhost = http.vhost();
        Channel channel = http.connect(client, vhost).createChannel();
        channel.confirmSelect();
        for (int depth : List.of(9, 0, 10, 2)) {
            channel.queueDeclare("q" + depth, false, false, false, null);
            for (int i = 0; i < depth; i++) {
                channel.basicPublish("", "q" + depth, null, new byte[0]);
            }
        }
        channel.waitForConfirmsOrDie(Client.PATIENCE.toMillis());
        assertThat(http.get("queues/" + vhost + "?sort_reverse=true&sort=" + field)
                        .findValuesAsText("name"))
                .containsExactly("q10", "q9", "q2", "q0");
    }
}
