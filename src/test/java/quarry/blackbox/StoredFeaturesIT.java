package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Client.eventually;
import static quarry.blackbox.Declarations.boundQueue;
import static quarry.blackbox.Declarations.deadLetteringTo;
import static quarry.blackbox.Declarations.declareQueue;
import static quarry.blackbox.Declarations.delayedExchange;
import static quarry.blackbox.Letter.letter;

import com.rabbitmq.client.Delivery;
import java.io.IOException;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Queue features whose state is on disk, because the broker was restarted or has little memory. */
@BlackBox
@QuarryOnly
class StoredFeaturesIT {
    /** About ten times the broker's message memory. */
    private static final int BACKLOG = 10_000;

    @AutoClose
    private static final BrokerProcess broker = new BrokerProcess();

    private static Client client;

    @BeforeAll
    static void startWithLittleMemory() throws IOException {
        broker.set("QUARRY_MESSAGE_MEMORY", "1M");
        client = broker.start();
    }

    @Test
    void delayedMessagesKeepTheirTimesAndOrderThroughACrash() throws Exception {
        String exchange = delayedExchange(client, "direct");
        String queue = boundQueue(client, exchange, "blind");
        letter("hour").delay(Declarations.HOUR_MILLIS).send(client, exchange, "blind");
        var stopwatch = new Stopwatch();
        for (int number = 0; number < BACKLOG; number++) {
            letter(number).bulky().delay(4000).header("BCC", List.of("blind")).publish(client.channel(), exchange, "");
        }
        client.awaitConfirms();

        client = broker.killAndRestart();

        Inbox inbox = Inbox.consume(client.newChannel(), queue);
        eventually().until(() -> inbox.size() > 0);
        stopwatch.assertAtLeast(4000);
        assertThat(distinctNumbers(inbox, BACKLOG))
                .isEqualTo(IntStream.range(0, BACKLOG).boxed().toList());
        new Metrics(broker).await("quarry_messages_postponed", 1);
        client.channel().exchangeDelete(exchange);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void pagedOutMessagesExpireBehindLongerLivedOnesWithNoFurtherTraffic(boolean restart) throws Exception {
        String dead = client.queue();
        String queue = declareQueue(client, deadLetteringTo(dead, Map.of()));
        List<Letter> kinds = List.of(
                letter(""),
                letter("").expiration(Declarations.HOUR_MILLIS),
                letter("").expiration(2500));
        for (int number = 0; number < BACKLOG; number++) {
            new Letter(Integer.toString(number), kinds.get(number % 3).properties())
                    .bulky()
                    .publish(client.channel(), "", queue);
        }
        client.awaitConfirms();
        List<Integer> expired = IntStream.range(0, BACKLOG)
                .filter(number -> number % 3 == 2)
                .boxed()
                .toList();
        List<Integer> alive = IntStream.range(0, BACKLOG)
                .filter(number -> number % 3 != 2)
                .boxed()
                .toList();

        if (restart) {
            client = broker.killAndRestart();
        }

        assertThat(distinctNumbers(Inbox.consume(client.newChannel(), dead), expired.size()).stream()
                        .sorted())
                .isEqualTo(expired);
        assertThat(client.depth(queue)).isEqualTo(alive.size());
        assertThat(distinctNumbers(Inbox.consume(client.newChannel(), queue), alive.size()))
                .isEqualTo(alive);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void all256PrioritiesOrderAPagedOutBacklog(boolean restart) throws Exception {
        String queue = declareQueue(client, Map.of("x-max-priority", 255));
        int[] priorities = new SplittableRandom(1).ints(BACKLOG, 0, 256).toArray();
        for (int number = 0; number < BACKLOG; number++) {
            letter(number).bulky().priority(priorities[number]).publish(client.channel(), "", queue);
        }
        client.awaitConfirms();

        if (restart) {
            client = broker.restart();
        }

        assertThat(Inbox.consume(client.newChannel(), queue).take(BACKLOG))
                .isEqualTo(IntStream.range(0, BACKLOG)
                        .boxed()
                        .sorted(Comparator.comparing(number -> -priorities[number]))
                        .map(String::valueOf)
                        .toList());
    }

    @Test
    void deduplicationKeysSurviveACrashEvenForAConsumedMessage() throws Exception {
        String queue = declareQueue(client, Map.of("x-message-deduplication", true));
        String consumer = client.channel().basicConsume(queue, true, (tag, delivery) -> {}, tag -> {});
        letter("consumed").id("1").send(client, queue);
        client.channel().basicCancel(consumer);
        letter("waiting").id("2").send(client, queue);

        client = broker.killAndRestart();
        for (String id : List.of("1", "2", "3")) {
            letter("retry " + id).id(id).send(client, queue);
        }

        assertThat(client.drain(queue)).map(text -> text.replace(" again", "")).containsExactly("waiting", "retry 3");
    }

    @Test
    void backOffAndDeliveryCountsSurviveARestart() throws Exception {
        String quorum = declareQueue(client, Map.of("x-queue-type", "quorum"));
        String soon = declareQueue(client, Map.of("x-delayed-retry-type", "all", "x-delayed-retry-min", 3000));
        String late = declareQueue(
                client, Map.of("x-delayed-retry-type", "all", "x-delayed-retry-min", Declarations.HOUR_MILLIS));
        for (String queue : List.of(quorum, soon, late)) {
            client.publish("", queue, "job");
        }
        var stopwatch = new Stopwatch();
        for (String queue : List.of(quorum, quorum, soon, late)) {
            requeueHead(queue);
        }

        client = broker.restart();

        assertThat(client.channel().basicGet(quorum, true).getProps().getHeaders())
                .containsEntry("x-delivery-count", 2L);
        Delivery retried = Inbox.consume(client.newChannel(), soon).take();
        stopwatch.assertAtLeast(3000);
        assertThat(retried.getProperties().getHeaders()).containsEntry("x-delivery-count", 1L);
        assertThat(client.depth(late)).isZero();
        new Metrics(broker).await("quarry_messages_postponed", 1);
        client.channel().queueDelete(late);
    }

    @Test
    void purgeAfterRequeueStaysEmptyAfterACrash() throws Exception {
        List<String> queues = List.of(
                client.queue(),
                declareQueue(client, Map.of("x-queue-type", "quorum")),
                declareQueue(
                        client,
                        Map.of("x-delayed-retry-type", "all", "x-delayed-retry-min", Declarations.HOUR_MILLIS)));
        for (String queue : queues) {
            client.publish("", queue, "requeued", "untouched");
            requeueHead(queue);
            client.channel().queuePurge(queue);
        }

        client = broker.killAndRestart();

        for (String queue : queues) {
            assertThat(client.drain(queue)).isEmpty();
        }
        assertThat(new Metrics(broker).read("quarry_messages_postponed")).isZero();
    }

    /** Returns once the queue has the message back. */
    private static void requeueHead(String queue) throws Exception {
        client.channel()
                .basicReject(
                        client.channel().basicGet(queue, false).getEnvelope().getDeliveryTag(), true);
        client.depth(queue);
    }

    /** In order of arrival. A move that a crash interrupted may be repeated, if the copy says so. */
    private static List<Integer> distinctNumbers(Inbox inbox, int count) throws Exception {
        var numbers = new LinkedHashSet<Integer>();
        while (numbers.size() < count) {
            Delivery delivery = inbox.take();
            if (!numbers.add(Integer.valueOf(Letter.text(delivery)))) {
                assertThat(delivery.getEnvelope().isRedeliver())
                        .as("a second copy is marked")
                        .isTrue();
            }
        }
        return List.copyOf(numbers);
    }
}
