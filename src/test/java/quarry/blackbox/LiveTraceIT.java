package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Client.eventually;
import static quarry.blackbox.Http.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.Channel;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The live trace: what it shows, to whom, and where it ends. */
@BlackBox
@QuarryOnly
class LiveTraceIT {
    private Http admin;
    private String vhost;
    private Channel channel;

    @BeforeEach
    void declare(Http http, Client client) throws Exception {
        admin = http;
        vhost = admin.vhost();
        channel = admin.connect(client, vhost).createChannel();
        channel.confirmSelect();
        for (String queue : List.of("eu", "us")) {
            channel.queueDeclare(queue, true, false, false, null);
            channel.queueBind(queue, "amq.topic", queue + ".#");
        }
    }

    private String trace(Object name) {
        return "live-traces/" + vhost + "/" + name;
    }

    private void publish(String exchange, String key, String body) throws Exception {
        channel.basicPublish(exchange, key, null, body.getBytes(UTF_8));
    }

    private static List<String> lines(JsonNode traced) {
        return traced.get("items")
                .valueStream()
                .map(item ->
                        item.get("event").asText() + " " + item.get("payload").asText() + " " + item.get("queues"))
                .toList();
    }

    @Test
    void eachTraceSeesWhatMatchesItsFilterOnce() throws Exception {
        JsonNode ofQueue = json("{queue: 'eu'}");
        JsonNode ofExchange = json("{exchange: 'amq.default'}");
        assertThat(admin.post(trace("a"), ofQueue).get("started").asBoolean()).isTrue();
        admin.post(trace("b"), ofExchange);
        publish("amq.topic", "eu.paid", "one");
        publish("amq.topic", "us.paid", "two");
        publish("", "nowhere", "three");
        channel.waitForConfirmsOrDie();
        channel.basicGet("eu", true);

        assertThat(lines(admin.post(trace("a"), ofQueue)))
                .containsExactly("publish one [\"eu\"]", "deliver one [\"eu\"]");
        assertThat(lines(admin.post(trace("b"), ofExchange))).containsExactly("publish three []");
        assertThat(admin.post(trace("a"), ofQueue)).isEqualTo(json("{items: [], missed: 0, started: false}"));
    }

    @Test
    void aFloodIsCountedAndBodiesAreCutShort() throws Exception {
        admin.post(trace("a"), "{}");
        for (int i = 0; i < 1000; i++) {
            publish("amq.topic", "eu", "x".repeat(5000));
        }
        channel.waitForConfirmsOrDie();
        JsonNode traced = admin.post(trace("a"), "{}");
        assertThat(traced.get("items").size()).isBetween(1, 100);
        assertThat(traced.get("items").size() + traced.get("missed").asInt()).isEqualTo(1000);
        assertThat(traced.at("/items/0/payload").asText()).hasSize(4096);
        assertThat(traced.at("/items/0/payload_bytes").asInt()).isEqualTo(5000);
        assertThat(channel.messageCount("eu")).isEqualTo(1000);
    }

    @Test
    void aTraceFeedsNeitherTheFirehoseNorAnotherUser() throws Exception {
        channel.queueBind("us", "amq.rabbitmq.trace", "#");
        admin.post(trace("a"), "{}");
        publish("amq.topic", "eu", "secret");
        channel.waitForConfirmsOrDie();
        assertThat(lines(admin.user("administrator", vhost).post(trace("a"), "{}")))
                .isEmpty();
        assertThat(lines(admin.post(trace("a"), "{}"))).hasSize(1);
        assertThat(channel.messageCount("us")).isZero();
    }

    @Test
    void itTakesTheRightsOfTheFirehoseAtEveryCall() {
        Http user = admin.user("management", vhost);
        assertThat(user.send("POST", trace("a"), "{}").reason()).startsWith("tracing is off");
        admin.put("vhosts/" + vhost, json("{tracing: true}"));
        user.post(trace("a"), "{}");

        String grant = vhost + "/" + user.name();
        admin.put("topic-permissions/" + grant, json("{exchange: 'amq.rabbitmq.trace', write: '', read: '^publish'}"));
        assertThat(user.send("POST", trace("a"), "{}").reason()).startsWith("read access to topic '#'");
        admin.put("permissions/" + grant, json("{configure: '.*', write: '.*', read: '^eu$'}"));
        assertThat(user.send("POST", trace("a"), "{}").reason()).startsWith("read access to exchange");
    }

    @Test
    void aTraceMakesRoomWhenItIsStoppedOrAbandoned() {
        for (int i = 0; i < 16; i++) {
            admin.post(trace(i), "{}");
        }
        assertThat(admin.send("POST", trace("next"), "{}").status()).isEqualTo(503);
        admin.delete(trace(0));
        admin.post(trace("next"), "{}");
        eventually().until(() -> admin.send("POST", trace("last"), "{}").status() == 200);
    }
}
