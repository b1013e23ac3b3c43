package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static quarry.blackbox.Client.eventually;
import static quarry.blackbox.Declarations.deadLetteringTo;
import static quarry.blackbox.Declarations.declareQueue;
import static quarry.blackbox.Letter.letter;

import com.rabbitmq.client.Channel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What publishers and consumers see of a queue's limits on length, rate and time. */
@BlackBox
class LimitsIT {
    @Test
    void multipleAckNeverCoversANackedPublish(Client client) throws Exception {
        String roomy = client.queue();
        String full = declareQueue(client, Map.of("x-max-length", 0, "x-overflow", "reject-publish"));
        var outcomes = new ConcurrentHashMap<Long, String>();
        Channel channel = client.newChannel();
        channel.confirmSelect();
        channel.addConfirmListener(
                (tag, multiple) -> settle(outcomes, tag, multiple, roomy),
                (tag, multiple) -> settle(outcomes, tag, multiple, full));
        var random = new SplittableRandom(1);
        var targets = new HashMap<Long, String>();

        for (long tag = 1; tag <= 3000; tag++) {
            targets.put(tag, random.nextInt(4) == 0 ? full : roomy);
            letter(tag).publish(channel, "", targets.get(tag));
        }

        eventually().until(() -> outcomes.size() == targets.size());
        assertThat(outcomes).isEqualTo(targets);
    }

    /** As a client does: the first word on a publish is final. */
    private static void settle(Map<Long, String> outcomes, long tag, boolean multiple, String outcome) {
        for (long covered = multiple ? 1 : tag; covered <= tag; covered++) {
            outcomes.putIfAbsent(covered, outcome);
        }
    }

    @Test
    @QuarryOnly("applies the rest of the transaction")
    void fullQueueRefusesAWholeTransaction(Client client) throws Exception {
        String source = client.queue("input");
        String roomy = client.queue();
        String tight = declareQueue(client, Map.of("x-max-length", 1, "x-overflow", "reject-publish"));
        Channel channel = client.newChannel();
        channel.txSelect();
        channel.basicAck(channel.basicGet(source, false).getEnvelope().getDeliveryTag(), false);
        letter("output").publish(channel, "", roomy);
        letter("fits").publish(channel, "", tight);
        letter("does not fit").publish(channel, "", tight);

        assertThat(Refusal.behind(catchThrowable(channel::txCommit)))
                .isEqualTo(Refusal.ofChannel(406, "PRECONDITION_FAILED - partial tx completion", "90.20"));

        client.awaitDepth(source, 1);
        assertThat(client.drain(source)).containsExactly("input again");
        assertThat(client.depth(roomy)).isZero();
        assertThat(client.depth(tight)).isZero();
    }

    @Test
    @QuarryOnly
    void deliveryRateIsSharedByAQueuesConsumers(Client client) throws Exception {
        String queue = declareQueue(client, Map.of("x-delivery-rate", 50));
        List<String> bodies = IntStream.range(0, 52).mapToObj(Integer::toString).toList();
        client.publish("", queue, bodies.toArray(String[]::new));
        var stopwatch = new Stopwatch();

        Inbox threeConsumers = Inbox.consume(client.newChannel(), queue, queue, queue);

        assertThat(threeConsumers.take(bodies.size())).containsExactlyInAnyOrderElementsOf(bodies);
        stopwatch.assertAtLeast(1000);
    }

    @Test
    @QuarryOnly("checks once a minute")
    void consumerThatHoldsADeliveryTooLongLosesItsChannel(Client client) throws Exception {
        String queue = declareQueue(client, Map.of("x-consumer-timeout", 400));
        client.publish("", queue, "held");
        Channel channel = client.newChannel();
        var stopwatch = new Stopwatch();

        Inbox.consume(channel, queue);

        eventually().until(() -> !channel.isOpen());
        stopwatch.assertAtLeast(400);
        Refusal refusal = Refusal.behind(channel.getCloseReason());
        assertThat(refusal.code()).isEqualTo(406);
        assertThat(refusal.text())
                .contains("delivery acknowledgement on channel " + channel.getChannelNumber() + " timed out", "400 ms");
        client.awaitDepth(queue, 1);
        assertThat(client.drain(queue)).containsExactly("held again");
    }

    @Test
    @QuarryOnly("checks once a minute")
    void consumerTimeoutCountsFromTheOldestDeliveryThatIsStillHeld(Client client) throws Exception {
        String queue = declareQueue(client, Map.of("x-consumer-timeout", 1500));
        String timer = declareQueue(client, deadLetteringTo(queue, Map.of("x-message-ttl", 500)));
        Inbox inbox = Inbox.consume(client.newChannel(), queue);
        letter("acknowledged").publish(client.channel(), "", queue);
        inbox.ack(inbox.take());
        var stopwatch = new Stopwatch();

        client.publish("", timer, "held");

        eventually().until(() -> !inbox.getChannel().isOpen());
        stopwatch.assertAtLeast(500 + 1500);
    }
}
