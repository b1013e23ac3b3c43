package quarry.blackbox;

import static com.rabbitmq.client.MessageProperties.MINIMAL_PERSISTENT_BASIC;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Delivery;
import java.io.IOException;
import java.util.BitSet;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Backlogs of about twenty times the broker's message memory, with persistent and transient messages mixed. */
@BlackBox
@QuarryOnly
class BacklogIT {
    private static final int MESSAGES = 25_000;

    @AutoClose
    private final BrokerProcess broker = new BrokerProcess();

    private final SplittableRandom random = new SplittableRandom(1);
    private final BitSet persistent = new BitSet();
    private Client client;

    @BeforeEach
    void startWithLittleMemory() throws IOException {
        broker.set("QUARRY_MESSAGE_MEMORY", "1M");
        client = broker.start();
    }

    @Test
    void everyCopyOfAFanoutDrainsInOrderWhileMoreArrives() throws Exception {
        String durable = client.queue();
        String temporary = client.channel().queueDeclare().getQueue();
        client.channel().queueBind(durable, "amq.fanout", "");
        client.channel().queueBind(temporary, "amq.fanout", "");
        fill("amq.fanout", "", IntStream.range(0, MESSAGES));
        assertThat(client.depth(durable)).isEqualTo(MESSAGES);

        Inbox inbox = consume(durable, 100);
        expectAndAck(inbox, IntStream.range(0, MESSAGES / 2));
        fill("amq.fanout", "", IntStream.range(MESSAGES, 2 * MESSAGES));
        expectAndAck(inbox, IntStream.range(MESSAGES / 2, 2 * MESSAGES));
        expectAndAck(consume(temporary, 100), IntStream.range(0, 2 * MESSAGES));

        assertThat(client.depth(durable)).isZero();
        assertThat(client.depth(temporary)).isZero();
    }

    @Test
    void backlogThatIsAllUnacknowledgedBlocksNoPublisherAndIsRequeuedInOrder() throws Exception {
        String queue = client.queue();
        Inbox hoarder = consume(queue, 0);
        fill("", queue, IntStream.range(0, MESSAGES));
        for (int number = 0; number < MESSAGES; number++) {
            Delivery delivery = expect(hoarder, number);
            assertThat(delivery.getEnvelope().isRedeliver()).isFalse();
        }

        for (int number = 0; number < MESSAGES; number += 3) {
            hoarder.getChannel().basicAck(number + 1L, false);
        }
        hoarder.getChannel().close();

        int[] requeued =
                IntStream.range(0, MESSAGES).filter(number -> number % 3 != 0).toArray();
        client.awaitDepth(queue, requeued.length);
        Inbox inbox = consume(queue, 100);
        for (int number : requeued) {
            Delivery delivery = expect(inbox, number);
            assertThat(delivery.getEnvelope().isRedeliver()).isTrue();
            inbox.ack(delivery);
        }
    }

    @Test
    void crashKeepsExactlyThePersistentPart() throws Exception {
        String queue = client.queue();
        fill("", queue, IntStream.range(0, MESSAGES));

        client = broker.killAndRestart();

        assertThat(client.depth(queue)).isEqualTo(persistent.cardinality());
        expectAndAck(consume(queue, 100), persistent.stream());
    }

    @Test
    void purgeEmptiesAPagedQueueForGood() throws Exception {
        String queue = client.queue();
        fill("", queue, IntStream.range(0, MESSAGES));

        assertThat(client.channel().queuePurge(queue).getMessageCount()).isEqualTo(MESSAGES);
        client.publish("", queue, "first", "second");
        assertThat(client.channel().basicGet(queue, true).getBody())
                .asString(UTF_8)
                .isEqualTo("first");

        assertThat(broker.restart().drain(queue)).containsExactly("second");
    }

    private void fill(String exchange, String routingKey, IntStream numbers) throws Exception {
        for (int number : numbers.toArray()) {
            // Stretches of one kind, and stretches in which the kinds alternate at random.
            int stretch = number / 1_000 % 3;
            persistent.set(number, stretch == 0 || (stretch == 1 && random.nextBoolean()));
            AMQP.BasicProperties properties = persistent.get(number) ? MINIMAL_PERSISTENT_BASIC : null;
            client.channel()
                    .basicPublish(
                            exchange, routingKey, properties, new Parcel(0, number).body(Parcel.mixedSize(random)));
        }
        client.awaitConfirms();
    }

    private Inbox consume(String queue, int prefetch) throws Exception {
        Channel channel = client.newChannel();
        channel.basicQos(prefetch);
        return Inbox.consume(channel, queue);
    }

    private static void expectAndAck(Inbox inbox, IntStream numbers) throws Exception {
        for (int number : numbers.toArray()) {
            inbox.ack(expect(inbox, number));
        }
    }

    private static Delivery expect(Inbox inbox, int number) throws InterruptedException {
        Delivery delivery = inbox.take();
        assertThat(Parcel.read(delivery.getBody())).contains(new Parcel(0, number));
        return delivery;
    }
}
