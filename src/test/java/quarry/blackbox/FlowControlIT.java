package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Client.eventually;
import static quarry.blackbox.Frames.methods;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.AMQP.Basic;
import com.rabbitmq.client.Channel;
import java.util.ArrayList;
import java.util.BitSet;
import org.junit.jupiter.api.Test;

@BlackBox
class FlowControlIT {
    /** Together 64 MB, far more than the socket buffers of a consumer that does not read. */
    private static final int BACKLOG = 2_000;

    private static final int BODY_BYTES = 32_000;

    @Test
    void channelPrefetchIsSharedByConsumersOfDifferentQueues(Client client) throws Exception {
        int limit = 3;
        var queues = new ArrayList<String>();
        while (queues.size() < 4) {
            queues.add(client.queue("a", "b", "c", "d", "e"));
        }
        Channel channel = client.connect().createChannel();
        channel.basicQos(limit, true);
        Inbox inbox = Inbox.consume(channel, queues.toArray(String[]::new));

        for (int left = 20; left > 0; left--) {
            int outstanding = Math.min(limit, left);
            eventually().until(() -> inbox.size() >= outstanding);
            int ready = 0;
            for (String queue : queues) {
                ready += client.depth(queue);
            }
            assertThat(inbox.size()).isEqualTo(outstanding);
            assertThat(ready).isEqualTo(left - outstanding);
            inbox.ack(inbox.take());
        }
    }

    @Test
    void raisingTheChannelPrefetchReleasesMore(Client client) throws Exception {
        String queue = client.queue("a", "b", "c", "d");
        Channel channel = client.newChannel();
        channel.basicQos(1, true);
        Inbox inbox = Inbox.consume(channel, queue);
        assertThat(inbox.take(1)).containsExactly("a");

        channel.basicQos(3, true);

        assertThat(inbox.take(2)).containsExactly("b", "c");
        assertThat(client.depth(queue)).isEqualTo(1);
    }

    @Test
    void consumerThatDoesNotReadLeavesTheQueueToOneThatDoes(Client client) throws Exception {
        String queue = client.queue();
        Wire stalled = stalledConsumerWithBacklog(
                client, new Basic.Consume.Builder().queue(queue).build());

        Inbox flowing = Inbox.consume(client.connect().createChannel(), queue);
        client.awaitDepth(queue, 0);
        eventually().until(() -> flowing.size() > BACKLOG / 2);
        stalled.close();

        var numbers = new BitSet();
        for (int taken = 0; taken < BACKLOG; taken++) {
            numbers.set(Parcel.read(flowing.take().getBody()).orElseThrow().number());
        }
        assertThat(numbers.cardinality()).isEqualTo(BACKLOG);
    }

    @Test
    void autoAckConsumerThatReadsAgainGetsEverythingInOrder(Client client) throws Exception {
        String queue = client.queue();
        Wire stalled = stalledConsumerWithBacklog(
                client, new Basic.Consume.Builder().queue(queue).noAck().build());

        for (int number = 0; number < BACKLOG; number++) {
            stalled.expect(Basic.Deliver.class);
            assertThat(Parcel.read(stalled.readContent())).contains(new Parcel(0, number));
        }
    }

    @Test
    void aClientThatLeavesWithoutReadingItsAnswersGivesItsMessagesBack(Client client) throws Exception {
        String queue = client.queue();
        for (int i = 0; i < 4; i++) {
            client.channel().basicPublish("", queue, null, new byte[8 * 1024 * 1024]);
        }
        client.awaitConfirms();
        Wire wire = client.wire();
        AMQP.Basic.Get get = new AMQP.Basic.Get.Builder().queue(queue).build();
        wire.send(Frames.methods(get, get, get, get));
        Client.eventually().until(() -> client.depth(queue) <= 2);

        wire.close();

        client.awaitDepth(queue, 4);
    }

    private static Wire stalledConsumerWithBacklog(Client client, Basic.Consume consume) throws Exception {
        Wire wire = client.wire();
        wire.send(methods(consume));
        wire.expect(Basic.ConsumeOk.class);
        for (int number = 0; number < BACKLOG; number++) {
            client.channel().basicPublish("", consume.getQueue(), null, new Parcel(0, number).body(BODY_BYTES));
        }
        client.awaitConfirms();
        assertThat(client.depth(consume.getQueue()))
                .as("messages kept back from the full socket")
                .isGreaterThan(BACKLOG / 2);
        return wire;
    }
}
