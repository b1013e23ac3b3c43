package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static quarry.blackbox.Client.eventually;
import static quarry.blackbox.Declarations.boundQueue;
import static quarry.blackbox.Declarations.deadLetteringTo;
import static quarry.blackbox.Declarations.declareQueue;

import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.MessageProperties;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Dead letters with nowhere to go, seen through the metrics and the log of a broker that does nothing else. */
@BlackBox
@QuarryOnly
class StrandedDeadLetterIT {
    private static final String DROPPED = "quarry_messages_dead_letters_dropped_total";
    private static final String LEAVING = "quarry_messages_leaving";
    private static final int DEFAULT_DELIVERY_LIMIT = 20;
    private static final Map<String, Object> ROOM_FOR_ONE = Map.of("x-max-length", 1, "x-overflow", "reject-publish");

    /** At 100 kB each, more than a queue forwards at a time and more than it keeps in memory. */
    private static final int BEYOND_THE_WINDOW = 150;

    @AutoClose
    private static final BrokerProcess broker = new BrokerProcess();

    private static Client client;

    private final Metrics metrics = new Metrics(broker);

    @BeforeAll
    static void start() throws IOException {
        client = broker.start();
    }

    @Test
    void unroutableDeadLettersAreDroppedCountedAndLoggedOnce() throws Exception {
        String exchange = client.exchange("direct");
        String queue = declareQueue(client, Map.of("x-dead-letter-exchange", exchange, "x-message-ttl", 0));
        long before = metrics.read(DROPPED);

        client.publish("", queue, "a", "b", "c");

        metrics.await(DROPPED, before + 3);
        assertThat(broker.log())
                .filteredOn(line -> line.contains(queue))
                .singleElement()
                .asString()
                .contains("drops dead letters", exchange);
    }

    @Test
    void atLeastOnceKeepsADeadLetterThroughACrashUntilItsExchangeAndBindingAppear() throws Exception {
        String exchange = client.name();
        String queue = declareQueue(
                client,
                Map.of(
                        "x-queue-type",
                        "quorum",
                        "x-dead-letter-exchange",
                        exchange,
                        "x-dead-letter-strategy",
                        "at-least-once",
                        "x-message-ttl",
                        0));
        client.publish("", queue, "kept");
        awaitKeeping(queue);

        client = broker.killAndRestart();
        client.channel().exchangeDeclare(exchange, "fanout", true);

        assertThat(Letter.text(Inbox.consume(client.channel(), boundQueue(client, exchange, ""))
                        .take()))
                .isEqualTo("kept");
    }

    @Test
    void defaultDeliveryLimitKeepsADeadLetterUntilABindingAppears() throws Exception {
        String exchange = client.exchange("fanout");
        String queue = declareQueue(client, Map.of("x-queue-type", "quorum", "x-dead-letter-exchange", exchange));
        requeuePoison(queue, DEFAULT_DELIVERY_LIMIT + 1);
        awaitKeeping(queue);

        Delivery dead = Inbox.consume(client.channel(), boundQueue(client, exchange, ""))
                .take();

        assertThat(dead.getProperties().getHeaders().get("x-first-death-reason"))
                .hasToString("delivery_limit");
    }

    @Test
    void explicitDeliveryLimitDropsAnUnroutableDeadLetter() throws Exception {
        String queue = declareQueue(
                client,
                Map.of("x-queue-type", "quorum", "x-dead-letter-exchange", client.name(), "x-delivery-limit", 1));
        long before = metrics.read(DROPPED);

        requeuePoison(queue, 2);

        metrics.await(DROPPED, before + 1);
    }

    @Test
    void thereIsNoDefaultDeliveryLimitWithoutADeadLetterExchange() throws Exception {
        String queue = declareQueue(client, Map.of("x-queue-type", "quorum"));

        requeuePoison(queue, DEFAULT_DELIVERY_LIMIT + 5);

        assertThat(client.drain(queue)).containsExactly("poison again");
    }

    @Test
    void twoFullQueuesThatDeadLetterIntoEachOtherComeToRest() throws Exception {
        String left = client.name();
        String right = declareQueue(client, deadLetteringTo(left, Map.of("x-max-length", 1)));
        client.channel().queueDeclare(left, true, false, false, deadLetteringTo(right, Map.of("x-max-length", 1)));
        client.publish("", left, "a");
        client.publish("", right, "b");
        long before = metrics.read(DROPPED);

        client.publish("", left, "c");

        metrics.await(DROPPED, before + 1);
        metrics.await(LEAVING, 0);
        assertThat(List.of(client.drain(left), client.drain(right)))
                .allSatisfy(rest -> assertThat(rest).hasSize(1));
    }

    @Test
    void aQueueDoesNotExpireWhileItsDeadLettersWaitForRoom() throws Exception {
        String target = declareQueue(client, ROOM_FOR_ONE);
        String queue = declareQueue(client, deadLetteringTo(target, Map.of("x-message-ttl", 0, "x-expires", 500)));
        String control = declareQueue(client, Map.of("x-expires", 1000));
        long queues = metrics.read("rabbitmq_queues");

        publishBeyondTheWindow(queue);
        metrics.await("rabbitmq_queues", queues - 1);
        assertThat(client.hasQueue(control)).isFalse();

        assertThat(Inbox.consume(client.newChannel(), target).take(BEYOND_THE_WINDOW))
                .hasSize(BEYOND_THE_WINDOW);
        metrics.await("rabbitmq_queues", queues - 2);
    }

    @Test
    void deadLettersThatGoWithADeletedQueueAreCountedAndStopAConditionalDelete() throws Exception {
        String queue = declareQueue(
                client,
                Map.of(
                        "x-queue-type",
                        "quorum",
                        "x-dead-letter-strategy",
                        "at-least-once",
                        "x-dead-letter-exchange",
                        client.name(),
                        "x-message-ttl",
                        0));
        client.publish("", queue, "a", "b");
        awaitKeeping(queue);
        long before = metrics.read(DROPPED);

        assertThatThrownBy(() -> client.newChannel().queueDelete(queue, false, true))
                .rootCause()
                .hasMessageContaining("not empty");
        client.channel().queueDelete(queue);

        metrics.await(DROPPED, before + 2);
    }

    @Test
    void aDeadLetterThatACleanRestartRepeatsIsMarkedRedelivered() throws Exception {
        String target = declareQueue(client, ROOM_FOR_ONE);
        String queue = declareQueue(client, deadLetteringTo(target, Map.of()));
        client.publish("", queue, "a", "b");
        client.channel().basicGet(queue, false);
        client.channel()
                .basicNack(client.channel().basicGet(queue, false).getEnvelope().getDeliveryTag(), true, false);
        client.awaitDepth(target, 1);

        client = broker.restart();

        assertThat(Inbox.consume(client.newChannel(), target).take(3)).containsExactly("a", "a again", "b again");
        metrics.await(LEAVING, 0);
    }

    private static void publishBeyondTheWindow(String queue) throws Exception {
        for (int i = 0; i < BEYOND_THE_WINDOW; i++) {
            client.channel().basicPublish("", queue, MessageProperties.PERSISTENT_BASIC, new byte[100_000]);
        }
        client.awaitConfirms();
    }

    private static void requeuePoison(String queue, int times) throws Exception {
        client.publish("", queue, "poison");
        for (int i = 0; i < times; i++) {
            client.channel()
                    .basicReject(
                            client.channel()
                                    .basicGet(queue, false)
                                    .getEnvelope()
                                    .getDeliveryTag(),
                            true);
        }
    }

    private static void awaitKeeping(String queue) {
        eventually()
                .untilAsserted(() -> assertThat(broker.log())
                        .anyMatch(line -> line.contains(queue) && line.contains("keeps dead letters")));
    }
}
