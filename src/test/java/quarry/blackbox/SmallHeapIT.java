package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static quarry.blackbox.Declarations.boundQueue;
import static quarry.blackbox.Declarations.delayedExchange;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.MessageProperties;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Loads that would need many times the heap if the broker made a copy for each queue or held all that it was sent. */
@BlackBox
@QuarryOnly
@JvmOnly
class SmallHeapIT {
    private static final int MIB = 1024 * 1024;
    private static final int QUEUES = 50;

    @AutoClose
    private final BrokerProcess broker = new BrokerProcess();

    private final byte[] large = new byte[6 * MIB];
    private Client client;

    @BeforeEach
    void start() throws Exception {
        new Random(1).nextBytes(large);
        broker.set("JAVA_OPTS", "-Xmx192m");
        client = broker.start();
    }

    @Test
    void aLargeDelayedMessageIsStoredForManyQueues() throws Exception {
        String exchange = delayedExchange(client, "fanout");
        List<String> queues = new ArrayList<>();
        while (queues.size() < QUEUES) {
            queues.add(boundQueue(client, exchange, ""));
        }
        AMQP.BasicProperties delayed = MessageProperties.PERSISTENT_BASIC
                .builder()
                .headers(Map.of("x-delay", 10))
                .build();

        client.channel().basicPublish(exchange, "", delayed, large);
        client.awaitDepth(queues.get(0), 1);
        new Metrics(broker).await("quarry_messages_leaving", 0);

        for (String queue : queues) {
            assertThat(Arrays.equals(client.channel().basicGet(queue, true).getBody(), large))
                    .isTrue();
        }
    }

    @Test
    void consumersThatDoNotReadShareALargeMessage() throws Exception {
        String exchange = client.exchange("fanout");
        List<Wire> consumers = new ArrayList<>();
        while (consumers.size() < QUEUES) {
            Wire wire = client.wire();
            wire.send(Frames.methods(new AMQP.Basic.Consume.Builder()
                    .queue(boundQueue(client, exchange, ""))
                    .noAck()
                    .build()));
            wire.readFrame();
            consumers.add(wire);
        }

        client.channel().basicPublish(exchange, "", null, large);
        new Metrics(broker).await("rabbitmq_global_messages_delivered_total", QUEUES);

        for (Wire wire : consumers) {
            wire.readFrame();
            assertThat(Arrays.equals(wire.readContent(), large)).isTrue();
        }
    }

    @Test
    void aConsumerThatNeverAcknowledgesStopsGettingMessagesWhileOthersGoOn() throws Exception {
        String queue = client.queue();
        int count = 100_000;
        for (int i = 0; i < count; i++) {
            client.channel().basicPublish("", queue, null, new byte[0]);
        }
        client.awaitConfirms();
        var hoarded = new AtomicInteger();
        Channel hoarder = client.connect().createChannel();
        hoarder.basicConsume(queue, false, (tag, got) -> hoarded.incrementAndGet(), tag -> {});
        // A quarter of the heap, over three loops, has room for about this many.
        Client.eventually().until(() -> hoarded.get() > 50_000);
        Client.eventually().until(() -> hoarded.get() + client.depth(queue) == count);
        int left = client.depth(queue);
        assertThat(left).isGreaterThan(20_000);

        Inbox other = Inbox.consume(client.newChannel(), queue);
        for (int i = 0; i < 5_000; i++) {
            other.ack(other.take());
        }
        other.getChannel().close();
        hoarder.basicAck(0, true);

        client.awaitDepth(queue, 0);
    }

    @Test
    void aTransactionIsRefusedBeforeItCanRaiseAnAlarmThatBlocksItsOwnCommit() throws Exception {
        String queue = client.queue();
        Channel hoarder = client.connect().createChannel();
        hoarder.txSelect();

        Throwable refusal = catchThrowable(() -> {
            for (int i = 0; i < 20; i++) {
                hoarder.basicPublish("", queue, null, large);
            }
            hoarder.txCommit();
        });

        assertThat(Refusal.behind(refusal).text()).contains("open transactions and partly sent messages");
        Channel next = client.connect().createChannel();
        next.txSelect();
        next.basicPublish("", queue, null, large);
        next.txCommit();
        assertThat(client.depth(queue)).isOne();
    }

    @Test
    void halfSentMessagesAreRefusedBeforeTheyFillTheHeap() throws Exception {
        String queue = client.queue();
        Wire wire = client.wire();
        for (int channel = 2; channel <= 20; channel++) {
            wire.openChannel(channel);
        }

        for (int channel = 1; channel <= 20; channel++) {
            wire.send(Frames.publishMethod(channel, queue), Frames.header(channel, 16 * MIB));
            for (int frame = 0; frame < 80; frame++) {
                wire.send(Frames.frame(AMQP.FRAME_BODY, channel, new byte[100_000]));
            }
        }

        assertThat(wire.awaitRefusal().text()).contains("open transactions and partly sent messages");
        client.publish("", queue, "still served");
    }
}
