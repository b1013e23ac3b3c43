package quarry.blackbox;

import static com.rabbitmq.client.MessageProperties.MINIMAL_PERSISTENT_BASIC;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Client.eventually;
import static quarry.blackbox.Frames.HEARTBEAT;
import static quarry.blackbox.Frames.body;
import static quarry.blackbox.Frames.header;
import static quarry.blackbox.Frames.join;
import static quarry.blackbox.Frames.method;
import static quarry.blackbox.Frames.methods;
import static quarry.blackbox.Frames.publish;
import static quarry.blackbox.Frames.publishMethod;
import static quarry.blackbox.Refusal.ofChannel;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.AMQP.Basic;
import com.rabbitmq.client.AMQP.Exchange;
import com.rabbitmq.client.AMQP.Queue;
import com.rabbitmq.client.Channel;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Valid streams that a client library would rarely produce. */
@BlackBox
class FramingIT {
    private static final int MAX_BODY_BYTES = 16 * 1024 * 1024;

    @Test
    void noWaitPipelineInOneWriteTakesEffectInOrderAndInSilence(Client client) throws Exception {
        String source = client.name();
        String destination = client.name();
        String queue = client.name();
        Wire wire = client.wire();

        wire.send(
                methods(
                        new Exchange.Declare.Builder()
                                .exchange(source)
                                .type("fanout")
                                .durable()
                                .nowait()
                                .build(),
                        new Exchange.Declare.Builder()
                                .exchange(destination)
                                .type("topic")
                                .nowait()
                                .build(),
                        new Exchange.Bind.Builder()
                                .source(source)
                                .destination(destination)
                                .nowait()
                                .build(),
                        new Queue.Declare.Builder()
                                .queue(queue)
                                .durable()
                                .nowait()
                                .build(),
                        new Queue.Bind.Builder()
                                .queue(queue)
                                .exchange(destination)
                                .routingKey("a.*")
                                .nowait()
                                .build()),
                publish(source, "a.b", "routed"),
                methods(new Basic.Consume.Builder()
                        .queue(queue)
                        .consumerTag("mine")
                        .nowait()
                        .build()));

        assertThat(wire.expect(Basic.Deliver.class).getConsumerTag()).isEqualTo("mine");
        assertThat(wire.readContent()).asString(UTF_8).isEqualTo("routed");
    }

    @Test
    void noWaitPurgeAndDeleteCoverOnlyEarlierPublishes(Client client) throws Exception {
        String purged = client.queue();
        String replaced = client.queue();
        Wire wire = client.wire();

        wire.send(
                publish("", purged, "before"),
                publish("", replaced, "before"),
                methods(
                        new Queue.Purge.Builder().queue(purged).nowait().build(),
                        new Queue.Delete.Builder().queue(replaced).nowait().build(),
                        new Queue.Declare.Builder()
                                .queue(replaced)
                                .durable()
                                .nowait()
                                .build()),
                publish("", purged, "after"),
                publish("", replaced, "after"));

        assertThat(wire.get(purged)).asString(UTF_8).isEqualTo("after");
        assertThat(wire.get(replaced)).asString(UTF_8).isEqualTo("after");
    }

    @Test
    void pipelinedRequestsAreAnsweredInOrder(Client client) throws Exception {
        List<String> queues = Stream.generate(client::name).limit(20).toList();
        Wire wire = client.wire();

        wire.send(queues.stream()
                .map(queue -> methods(
                        new Queue.Declare.Builder().queue(queue).durable().build(),
                        new Basic.Qos.Builder().build(),
                        new Basic.Get.Builder().queue(queue).build()))
                .toArray(byte[][]::new));

        for (String queue : queues) {
            assertThat(wire.expect(Queue.DeclareOk.class).getQueue()).isEqualTo(queue);
            wire.expect(Basic.QosOk.class);
            wire.expect(Basic.GetEmpty.class);
        }
    }

    @Test
    void publishesBeforeAConnectionCloseInTheSameWriteArrive(Client client) throws Exception {
        String queue = client.queue();
        Wire wire = client.wire();

        wire.send(
                publish("", queue, "last words"),
                method(0, new AMQP.Connection.Close.Builder().replyCode(200).build()));

        wire.expect(AMQP.Connection.CloseOk.class);
        client.awaitDepth(queue, 1);
    }

    @Test
    void messageSurvivesACutAtEveryByte(Client client) throws Exception {
        String queue = client.queue();
        byte[] message = join(publishMethod(1, queue), header(1, 9), body(1, "cut "), HEARTBEAT, body(1, "apart"));
        Wire wire = client.wire();

        for (int cut = 1; cut < message.length; cut++) {
            // The answer shows that the broker has read the first part before the second is sent.
            wire.send(methods(new Basic.Qos.Builder().build()), Arrays.copyOf(message, cut));
            wire.expect(Basic.QosOk.class);
            wire.send(Arrays.copyOfRange(message, cut, message.length));

            assertThat(wire.get(queue)).as("cut at %d", cut).asString(UTF_8).isEqualTo("cut apart");
        }
    }

    @Test
    void contentOfSeveralChannelsMayInterleave(Client client) throws Exception {
        String queue = client.queue();
        Wire wire = client.wire();
        wire.openChannel(2);
        wire.openChannel(Wire.CHANNEL_MAX);

        wire.send(
                publishMethod(1, queue),
                publishMethod(2, queue),
                header(2, 6),
                publishMethod(Wire.CHANNEL_MAX, queue),
                header(1, 6),
                body(1, "one"),
                body(2, "two"),
                header(Wire.CHANNEL_MAX, 0),
                body(2, "TWO"),
                body(1, ""),
                body(1, "ONE"));

        client.awaitDepth(queue, 3);
        assertThat(client.drain(queue)).containsExactlyInAnyOrder("oneONE", "twoTWO", "");
    }

    @Test
    void halfSentMessageOfACrashedClientIsDiscarded(Client client) throws Exception {
        String queue = client.queue("held");
        Wire wire = client.wire();
        wire.get(queue);

        wire.send(publishMethod(1, queue), header(1, 100), body(1, "half"));
        wire.close();

        client.awaitDepth(queue, 1);
        assertThat(client.drain(queue)).containsExactly("held again");
    }

    @Test
    void bodyOfSixteenMebibytesRoundTrips(Client client) throws Exception {
        String queue = client.queue();
        var parcel = new Parcel(0, 0);

        client.channel().basicPublish("", queue, MINIMAL_PERSISTENT_BASIC, parcel.body(MAX_BODY_BYTES));
        client.awaitConfirms();

        byte[] body = client.channel().basicGet(queue, true).getBody();
        assertThat(body.length).isEqualTo(MAX_BODY_BYTES);
        assertThat(Parcel.read(body)).contains(parcel);
    }

    @Test
    void oneByteMoreClosesOnlyTheChannel(Client client) throws Exception {
        String queue = client.queue("held");
        Channel channel = client.newChannel();
        channel.basicGet(queue, false);

        channel.basicPublish("", queue, null, new byte[MAX_BODY_BYTES + 1]);

        eventually().until(() -> !channel.isOpen());
        assertThat(Refusal.behind(channel.getCloseReason()))
                .isEqualTo(ofChannel(
                        406,
                        "PRECONDITION_FAILED - message size 16777217 is larger than configured max size 16777216",
                        "60.40"));
        client.awaitDepth(queue, 1);
        assertThat(client.drain(queue)).containsExactly("held again");
    }

    @Test
    void channelNumberIsUsableAgainAfterAnErrorThatCutAPipelineShort(Client client) throws Exception {
        String queue = client.queue();
        Wire wire = client.wire();

        wire.send(methods(new Basic.Get.Builder().queue(client.name()).build()), publish("", queue, "ignored"));
        assertThat(wire.awaitRefusal().code()).isEqualTo(AMQP.NOT_FOUND);
        wire.openChannel(1);
        wire.send(publish("", queue, "accepted"));

        assertThat(wire.get(queue)).asString(UTF_8).isEqualTo("accepted");
    }

    @Test
    void methodsOfOlderClientsAreAnswered(Client client) throws Exception {
        String queue = client.queue("held");
        Wire wire = client.wire();
        wire.get(queue);

        wire.send(methods(
                new AMQP.Access.Request.Builder().build(),
                new AMQP.Channel.Flow.Builder().active().build(),
                new Basic.RecoverAsync.Builder().requeue().build()));

        assertThat(wire.expect(AMQP.Access.RequestOk.class).getTicket()).isEqualTo(1);
        assertThat(wire.expect(AMQP.Channel.FlowOk.class).getActive()).isTrue();
        client.awaitDepth(queue, 1);
    }
}
