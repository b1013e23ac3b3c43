package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Client.eventually;
import static quarry.blackbox.Declarations.HOUR_MILLIS;
import static quarry.blackbox.Declarations.deadLetteringTo;
import static quarry.blackbox.Http.json;
import static quarry.blackbox.Http.path;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.Channel;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Explain and doctor, each test in a vhost of its own. */
@BlackBox
@QuarryOnly
class DiagnosisIT {
    private String vhost;
    private Http user;
    private Channel channel;

    @BeforeEach
    void enterVhost(Client client, Http http) throws Exception {
        vhost = http.vhost();
        user = http.user("management", vhost);
        channel = user.connect(client, vhost).createChannel();
        channel.confirmSelect();
    }

    @Test
    void explainFollowsBindingsAlternatesAndDelaysAndPublishesNothing() throws Exception {
        channel.exchangeDeclare("front", "topic", true, false, Map.of("alternate-exchange", "amq.fanout"));
        channel.exchangeDeclare("later", "x-delayed-message", true, false, Map.of("x-delayed-type", "headers"));
        channel.exchangeBind("later", "front", "eu.*");
        channel.queueBind(queue("gold", Map.of()), "later", "", Map.of("tier", "gold"));
        channel.queueBind(queue("rest", Map.of()), "amq.fanout", "");

        assertThat(explain("front", "{routing_key: 'eu.paid', properties: {headers: {tier: 'gold', 'x-delay': 5}}}"))
                .isEqualTo(json("""
                        {queues: ['gold'], steps: [
                          {source: 'front', destination: 'later', destination_type: 'exchange', via: 'binding'},
                          {source: 'later', destination: 'later', destination_type: 'exchange', via: 'delay'},
                          {source: 'later', destination: 'gold', destination_type: 'queue', via: 'binding'}]}"""));
        assertThat(explain("front", "{routing_key: 'us.paid'}").findValuesAsText("via"))
                .containsExactly("alternate", "binding");
        assertThat(explain("front", "{routing_key: 'eu.paid'}").get("queues")).isEmpty();
        assertThat(explain("amq.default", "{routing_key: 'rest', properties: {headers: {BCC: ['gold']}}}")
                        .get("queues"))
                .isEqualTo(json("['gold', 'rest']"));
        assertThat(user.send("POST", path("exchanges", vhost, "missing", "explain"), json("{routing_key: ''}"))
                        .status())
                .isEqualTo(404);

        assertThat(channel.messageCount("gold") + channel.messageCount("rest")).isZero();
        assertThat(findings()).isEmpty();
    }

    @Test
    void theUsualPatternsAreHealthy() throws Exception {
        queue("work", deadLetteringTo("retry", Map.of()));
        queue("retry", deadLetteringTo("work", Map.of("x-message-ttl", HOUR_MILLIS)));
        channel.queueBind(queue("polled", Map.of()), "amq.headers", "", Map.of("kind", "order"));
        queue("by-headers", Map.of("x-dead-letter-exchange", "amq.headers", "x-dead-letter-routing-key", "any"));
        channel.basicQos(1);
        channel.basicConsume("work", (tag, got) -> {}, tag -> {});
        publish("", "work", "work", "retry", "polled", "polled");
        channel.basicGet("polled", true);
        channel.basicPublish("amq.direct", "returned to its publisher", true, null, new byte[0]);
        channel.waitForConfirmsOrDie();

        assertThat(findings()).isEmpty();
    }

    @Test
    void aBrokenRouteIsFoundBeforeAnyMessageTakesItAndIsForgottenOnceMended() throws Exception {
        channel.exchangeDeclare("relay", "fanout", true, false, Map.of("alternate-exchange", "spare"));
        channel.exchangeBind("relay", "amq.fanout", "");
        channel.exchangeBind("amq.fanout", "relay", "");
        channel.queueBind(queue("dead", Map.of()), "amq.direct", "right");
        queue("a", Map.of("x-dead-letter-exchange", "spare"));
        queue("b", Map.of("x-dead-letter-exchange", "relay"));
        queue("c", Map.of("x-dead-letter-exchange", "amq.direct", "x-dead-letter-routing-key", "wrong"));
        user.put(path("queues", vhost, "dead", "pause"), null);

        assertThat(findings())
                .containsExactly(
                        "error dead_letter_exchange_missing queue a",
                        "error dead_letter_exchange_routes_nowhere queue b",
                        "error dead_letter_exchange_routes_nowhere queue c",
                        "warning queue_paused queue dead",
                        "warning alternate_exchange_missing exchange relay");

        channel.exchangeDeclare("spare", "fanout", true);
        channel.queueBind("dead", "spare", "");
        channel.queueBind("dead", "amq.direct", "wrong");
        user.delete(path("queues", vhost, "dead", "pause"));

        assertThat(findings()).isEmpty();
    }

    @Test
    void whatDropsOrStrandsMessagesIsFoundAndStaysInView() throws Exception {
        channel.queueBind(queue("unread", Map.of()), "amq.direct", "right");
        queue("dropping", Map.of("x-dead-letter-exchange", "amq.direct", "x-message-ttl", 0));
        queue(
                "keeping",
                Map.of(
                        "x-queue-type", "quorum",
                        "x-dead-letter-exchange", "amq.direct",
                        "x-dead-letter-strategy", "at-least-once",
                        "x-overflow", "reject-publish",
                        "x-message-ttl", 0));
        queue("full", Map.of("x-max-length", 1, "x-overflow", "reject-publish", "x-message-ttl", HOUR_MILLIS));
        queue("waiting", deadLetteringTo("full", Map.of("x-message-ttl", 0)));
        queue("held", Map.of("x-consumer-timeout", 36_000));
        channel.basicConsume("held", false, "hoarder", (tag, got) -> {}, tag -> {});

        publish("amq.direct", "right", "wrong");
        publish("", "dropping", "keeping", "waiting", "waiting", "held");

        eventually()
                .pollInterval(Duration.ofMillis(500))
                .untilAsserted(() -> assertThat(findings())
                        .containsExactly(
                                "error dead_letters_dropped queue dropping",
                                "error dead_letters_stuck queue keeping",
                                "error dead_letters_stuck queue waiting",
                                "warning unroutable_publishes exchange amq.direct",
                                "warning consumer_not_acknowledging consumer hoarder",
                                "warning growing_without_consumers queue unread"));
    }

    @Test
    void aCallerSeesOnlyItsOwnVhostsUnlessItMonitors(Http http) throws Exception {
        queue("a", Map.of("x-dead-letter-exchange", "missing"));

        assertThat(user.get("doctor").findValuesAsText("vhost")).containsExactly(vhost);
        assertThat(http.user("management", http.vhost()).get("doctor")).isEmpty();
        assertThat(http.user("monitoring").get("doctor").findValuesAsText("vhost"))
                .contains(vhost);
    }

    private String queue(String name, Map<String, Object> arguments) throws Exception {
        return channel.queueDeclare(name, true, false, false, arguments).getQueue();
    }

    private void publish(String exchange, String... keys) throws Exception {
        for (String key : keys) {
            channel.basicPublish(exchange, key, null, new byte[0]);
        }
        channel.waitForConfirmsOrDie();
    }

    private JsonNode explain(String exchange, String message) {
        return user.post(path("exchanges", vhost, exchange, "explain"), json(message));
    }

    private List<String> findings() {
        return user.get(path("doctor", vhost))
                .valueStream()
                .peek(finding -> assertThat(finding.get("advice").asText()).isNotBlank())
                .map(finding -> String.join(
                        " ",
                        finding.get("severity").asText(),
                        finding.get("kind").asText(),
                        finding.get("object_type").asText(),
                        finding.get("name").asText()))
                .toList();
    }
}
