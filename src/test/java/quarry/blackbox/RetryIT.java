package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;
import static quarry.blackbox.Declarations.deadLetteringTo;
import static quarry.blackbox.Declarations.declareQueue;
import static quarry.blackbox.Letter.letter;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Delivery;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

@BlackBox
@QuarryOnly
class RetryIT {
    enum GivingBack {
        REJECT,
        NACK,
        CLOSE
    }

    @ParameterizedTest
    @CsvSource({
        "disabled, REJECT, false", "disabled, NACK, false", "disabled, CLOSE, false",
        "all, REJECT, true", "all, NACK, true", "all, CLOSE, true",
        "failed, REJECT, true", "failed, NACK, false", "failed, CLOSE, true",
        "returned, REJECT, false", "returned, NACK, true", "returned, CLOSE, false"
    })
    void typeSelectsWhatWaitsAndAWaitingMessageHoldsUpNoOther(String type, GivingBack how, boolean waits, Client client)
            throws Exception {
        String queue = declareQueue(
                client, Map.of("x-delayed-retry-type", type, "x-delayed-retry-min", Declarations.HOUR_MILLIS));
        client.publish("", queue, "first", "second");
        Channel channel = client.newChannel();
        long tag = channel.basicGet(queue, false).getEnvelope().getDeliveryTag();

        switch (how) {
            case REJECT -> channel.basicReject(tag, true);
            case NACK -> channel.basicNack(tag, false, true);
            case CLOSE -> channel.close();
        }

        assertThat(client.drain(queue)).isEqualTo(waits ? List.of("second") : List.of("first again", "second"));
    }

    static Stream<Arguments> backOffs() {
        return Stream.of(
                arguments(Map.of(), List.of(100, 200, 300)),
                arguments(Map.of("x-delayed-retry-multiplier", 2.5), List.of(100, 250, 625)),
                arguments(Map.of("x-queue-type", "quorum"), List.of(100, 200)),
                // Without its cap the second wait would take a day.
                arguments(
                        Map.of("x-delayed-retry-multiplier", 1_000_000, "x-delayed-retry-max", 300),
                        List.of(100, 300, 300)));
    }

    @ParameterizedTest
    @MethodSource("backOffs")
    void waitGrowsWithEachDelivery(Map<String, Object> growth, List<Integer> waits, Client client) throws Exception {
        var arguments = new HashMap<>(growth);
        arguments.putAll(Map.of("x-delayed-retry-type", "all", "x-delayed-retry-min", 100));
        String queue = declareQueue(client, arguments);
        client.publish("", queue, "job");
        Inbox inbox = Inbox.consume(client.newChannel(), queue);
        Delivery delivery = inbox.take();

        for (int retry = 0; retry < waits.size(); retry++) {
            var stopwatch = new Stopwatch();
            inbox.getChannel().basicReject(delivery.getEnvelope().getDeliveryTag(), true);
            delivery = inbox.take();

            stopwatch.assertAtLeast(waits.get(retry));
            assertThat(delivery.getEnvelope().isRedeliver()).isTrue();
            assertThat(delivery.getProperties().getHeaders()).containsEntry("x-delivery-count", retry + 1L);
        }
    }

    @Test
    void waitingMessageStillExpiresOnTime(Client client) throws Exception {
        String dead = client.queue();
        String queue = declareQueue(
                client,
                deadLetteringTo(
                        dead, Map.of("x-delayed-retry-type", "all", "x-delayed-retry-min", Declarations.HOUR_MILLIS)));
        Inbox inbox = Inbox.consume(client.channel(), queue);
        letter("job").expiration(700).send(client, queue);

        client.channel().basicReject(inbox.take().getEnvelope().getDeliveryTag(), true);

        client.awaitDepth(dead, 1);
        assertThat(inbox.size()).isZero();
    }
}
