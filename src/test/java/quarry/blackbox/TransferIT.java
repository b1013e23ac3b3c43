package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Declarations.boundQueue;
import static quarry.blackbox.Declarations.deadLetteringTo;
import static quarry.blackbox.Declarations.declareQueue;
import static quarry.blackbox.Http.json;
import static quarry.blackbox.Http.path;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.AMQP.BasicProperties;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.GetResponse;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Move and redrive. */
@BlackBox
@QuarryOnly
class TransferIT {
    private Client client;
    private Http http;

    @BeforeEach
    void connect(Client ofThisTest, Http guest) {
        client = ofThisTest;
        http = guest;
    }

    @Test
    void aMoveTakesAsManyAsAskedInTheirOrderEvenFromAPausedQueue() throws Exception {
        String source = client.queue("a", "b", "c");
        String destination = client.queue("first");
        http.put(path("queues", "/", source, "pause"), null);

        assertThat(http.post(moveOf(source), Map.of("destination", destination, "count", 2)))
                .isEqualTo(json("{moved: 2, skipped: 0, remaining: 1, reasons: []}"));
        assertThat(move(source, destination).get("moved").asInt()).isOne();
        assertThat(move(source, destination).get("moved").asInt()).isZero();

        assertThat(client.drain(destination)).containsExactly("first", "a", "b", "c");
    }

    @Test
    void aMovedMessageIsUnchangedWhoeverMovesItAndIsNoDuplicateOfItself() throws Exception {
        String unique = declareQueue(client, Map.of("x-message-deduplication", true));
        String aside = client.queue();
        String bystander = client.queue();
        String exchange = client.exchange("direct");
        client.channel().queueBind(unique, exchange, "key");
        BasicProperties properties = new BasicProperties.Builder()
                .messageId("once")
                .userId("guest")
                .expiration("600000")
                .headers(Map.of("CC", List.of(bystander)))
                .build();
        client.channel().basicPublish(exchange, "key", properties, "body".getBytes(UTF_8));
        client.awaitConfirms();
        Http operator = http.user("management", "/");

        operator.post(moveOf(unique), Map.of("destination", aside));
        operator.post(moveOf(aside), Map.of("destination", unique));

        GetResponse got = client.channel().basicGet(unique, true);
        assertThat(got.getProps()).hasToString(properties.toString());
        assertThat(got.getEnvelope().getExchange()).isEqualTo(exchange);
        assertThat(got.getEnvelope().getRoutingKey()).isEqualTo("key");
        assertThat(client.depth(bystander)).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"drop-head", "reject-publish", "reject-publish-dlx"})
    void aFullDestinationTakesWhatFitsAndNothingIsLost(String overflow) throws Exception {
        String source = declareQueue(client, Map.of("x-queue-type", "quorum", "x-delivery-limit", 0));
        client.publish("", source, "a", "b", "c", "d", "e", "f", "g");
        String destination = declareQueue(client, Map.of("x-max-length", 6, "x-overflow", overflow));
        client.publish("", destination, "first");

        Http.Answer answer = http.send("POST", moveOf(source), Map.of("destination", destination));

        assertThat(answer.status()).isEqualTo(400);
        assertThat(answer.reason()).isEqualTo("queue '%s' is full (after 5 were moved)", destination);
        assertThat(client.drain(destination)).containsExactly("first", "a", "b", "c", "d", "e");
        assertThat(payloadsIn(source)).containsExactly("f", "g");
    }

    @Test
    void aRefusedMoveChangesNothing() throws Exception {
        String source = client.queue("a");
        String destination = client.queue();
        Map<String, Object> sound = Map.of("destination", destination);

        Http.Answer missing = http.send("POST", moveOf(source), Map.of("destination", "missing"));
        assertThat(missing.status()).isEqualTo(404);
        assertThat(missing.reason()).isEqualTo("no queue 'missing' in vhost '/'");
        for (Object body : List.of(
                "{",
                Map.of(),
                Map.of("destination", source),
                Map.of("destination", destination, "count", 0),
                Map.of("destination", destination, "count", "many"))) {
            assertThat(http.send("POST", moveOf(source), body).status())
                    .as("%s", body)
                    .isEqualTo(400);
        }
        for (String rights : List.of("write: '', read: '.*'", "write: '.*', read: ''")) {
            Http user = http.user("management");
            http.put(path("permissions", "/", user.name()), json("{configure: '.*', %s}", rights));
            assertThat(user.send("POST", moveOf(source), sound).status()).isEqualTo(401);
            assertThat(user.status("POST", redriveOf(source))).isEqualTo(401);
        }

        assertThat(client.drain(source)).containsExactly("a");
    }

    @Test
    void aDeadLetterGoesOnlyToTheQueueWhereItDiedWithItsAddressAndHistory() throws Exception {
        String dead = client.queue();
        String exchange = client.exchange("topic");
        String work = declareQueue(client, deadLetteringTo(dead, Map.of("x-message-deduplication", true)));
        client.channel().queueBind(work, exchange, "#");
        String bystander = boundQueue(client, exchange, "#");
        client.channel()
                .basicPublish(
                        exchange,
                        "eu.paid",
                        new BasicProperties.Builder().messageId("1").build(),
                        new byte[1]);

        for (long deaths = 1; deaths <= 2; deaths++) {
            rejectOne(work);
            client.awaitDepth(dead, 1);
            assertThat(http.post(redriveOf(dead), null))
                    .isEqualTo(json("{moved: 1, skipped: 0, remaining: 0, reasons: []}"));
        }

        GetResponse got = client.channel().basicGet(work, true);
        assertThat(got.getEnvelope().getExchange()).isEqualTo(exchange);
        assertThat(got.getEnvelope().getRoutingKey()).isEqualTo("eu.paid");
        assertThat(got.getProps().getHeaders().get("x-death").toString()).contains("count=2", "queue=" + work);
        assertThat(client.depth(bystander)).isOne();
    }

    @Test
    void whatCannotGoBackStaysInItsPlaceAndBlocksNothing() throws Exception {
        String dead = client.queue("no history");
        String gone = declareQueue(client, deadLetteringTo(dead, Map.of()));
        String full = declareQueue(client, deadLetteringTo(dead, Map.of("x-max-length", 1)));
        String work = declareQueue(client, deadLetteringTo(dead, Map.of()));
        List<String> origins = List.of(gone, full, full, work);
        for (int i = 0; i < origins.size(); i++) {
            client.publish("", origins.get(i), "letter " + i);
            rejectOne(origins.get(i));
            client.awaitDepth(dead, i + 2);
        }
        client.channel().queueDelete(gone);

        JsonNode result = http.post(redriveOf(dead), Map.of("count", 2));

        assertThat(result).isEqualTo(json("""
                {moved: 2, skipped: 3, remaining: 3, reasons: ["no x-death header tells where it came from",
                 "no queue '%s' in vhost '/'", "queue '%s' is full"]}""", gone, full));
        assertThat(payloadsIn(dead)).containsExactly("no history", "letter 0", "letter 2");
        assertThat(client.drain(full)).containsExactly("letter 1");
        assertThat(client.drain(work)).containsExactly("letter 3");
    }

    @Test
    void aHistoryThatAPublisherWroteIsFollowedIfItMakesSense() throws Exception {
        String dead = client.queue();
        String work = client.queue();
        List<Object> histories = List.of(
                "text",
                List.of(),
                List.of(7),
                List.of(Map.of("queue", work)),
                List.of(Map.of("queue", 7, "exchange", "", "routing-keys", List.of("key"))),
                List.of(Map.of("queue", work, "exchange", "", "routing-keys", List.of("k".repeat(256)))),
                List.of(Map.of("queue", work, "exchange", "elsewhere", "routing-keys", List.of("key"))));
        for (Object history : histories) {
            var properties = new BasicProperties.Builder().headers(Map.of("x-death", history));
            client.channel().basicPublish("", dead, properties.build(), new byte[0]);
        }
        client.awaitConfirms();

        assertThat(http.post(redriveOf(dead), null).get("skipped").asInt()).isEqualTo(6);
        assertThat(client.channel().basicGet(work, true).getEnvelope().getExchange())
                .isEqualTo("elsewhere");
    }

    @Test
    void aRedriveEndsEvenIfItsMessagesDieAgainAtOnce() throws Exception {
        int count = 10_000;
        String dead = client.queue();
        String work = declareQueue(client, deadLetteringTo(dead, Map.of("x-message-ttl", 0)));
        client.publish(
                "", work, IntStream.range(0, count).mapToObj(String::valueOf).toArray(String[]::new));
        client.awaitDepth(dead, count);

        assertThat(http.post(redriveOf(dead), null))
                .isEqualTo(json("{moved: %d, skipped: 0, remaining: 0, reasons: []}", count));

        client.awaitDepth(dead, count);
    }

    @Test
    void aMessageMovedBackToTheStartOfAChainOfExpiriesIsNotTakenForALoop() throws Exception {
        String parked = client.queue();
        String first = parked;
        for (int i = 0; i < 3; i++) {
            first = declareQueue(client, deadLetteringTo(first, Map.of("x-message-ttl", 0)));
        }
        client.publish("", first, "a");
        client.awaitDepth(parked, 1);

        assertThat(move(parked, first).get("moved").asInt()).isOne();

        client.awaitDepth(parked, 1);
    }

    private void rejectOne(String queue) throws Exception {
        Channel channel = client.channel();
        channel.basicReject(channel.basicGet(queue, false).getEnvelope().getDeliveryTag(), false);
    }

    private JsonNode move(String source, String destination) {
        return http.post(moveOf(source), Map.of("destination", destination));
    }

    /** Those that are ready, whether they are marked redelivered or not. */
    private List<String> payloadsIn(String queue) {
        JsonNode page = http.get(path("queues", "/", queue, "messages"));
        assertThat(page.findValuesAsText("state")).containsOnly("ready");
        return page.findValuesAsText("payload");
    }

    private static String moveOf(String queue) {
        return path("queues", "/", queue, "move");
    }

    private static String redriveOf(String queue) {
        return path("queues", "/", queue, "redrive");
    }
}
