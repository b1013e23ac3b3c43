package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Client.eventually;
import static quarry.blackbox.Frames.bytes;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.AMQP.Queue;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.Return;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** What applications do every day, through RabbitMQ's own Java client. */
@BlackBox
class MessagingIT {
    @Test
    void workersShareAQueueAndInheritTheWorkOfOneThatLeaves(Client client) throws Exception {
        String queue = client.queue();
        Connection leaving = client.connect();
        Inbox first = Inbox.consume(leaving.createChannel(), queue);
        Inbox second = Inbox.consume(client.connect().createChannel(), queue);

        client.publish("", queue, "a", "b", "c", "d");
        first.ack(first.take());
        assertThat(first.take(1)).containsExactly("c");
        leaving.close();

        assertThat(second.take(3)).containsExactly("b", "d", "c again");
    }

    @Test
    void messageCrossesAChainOfEveryExchangeType(Client client) throws Exception {
        String fanout = client.exchange("fanout");
        String topic = client.exchange("topic");
        String direct = client.exchange("direct");
        String headers = client.exchange("headers");
        String queue = client.queue();
        Channel channel = client.channel();
        channel.exchangeBind(topic, fanout, "");
        channel.exchangeBind(direct, topic, "order.#");
        channel.exchangeBind(headers, direct, "order.paid");
        channel.exchangeBind(headers, direct, "refund.paid");
        channel.queueBind(queue, headers, "", Map.of("region", "north"));

        for (String key : List.of("order.paid", "order.lost", "refund.paid")) {
            for (String region : List.of("north", "south")) {
                var properties = new AMQP.BasicProperties.Builder()
                        .headers(Map.of("region", region))
                        .build();
                channel.basicPublish(fanout, key, properties, (key + " " + region).getBytes(UTF_8));
            }
        }
        client.awaitConfirms();

        assertThat(client.drain(queue)).containsExactly("order.paid north");
    }

    @Test
    void requestIsAnsweredThroughAServerNamedQueue(Client client) throws Exception {
        String requests = client.queue();
        Channel caller = client.connect().createChannel();
        String replies = caller.queueDeclare().getQueue();
        caller.basicPublish(
                "",
                requests,
                new AMQP.BasicProperties.Builder()
                        .replyTo(replies)
                        .correlationId("42")
                        .build(),
                bytes());

        AMQP.BasicProperties request =
                Inbox.consume(client.newChannel(), requests).take().getProperties();
        client.channel().basicPublish("", request.getReplyTo(), request, "pong".getBytes(UTF_8));

        Delivery reply = Inbox.consume(caller, replies).take();
        assertThat(reply.getProperties().getCorrelationId()).isEqualTo("42");
        assertThat(reply.getBody()).asString(UTF_8).isEqualTo("pong");
    }

    @Test
    void unroutableMandatoryMessageComesBackWholeBeforeItsConfirm(Client client) throws Exception {
        var returns = new CopyOnWriteArrayList<Return>();
        client.channel().addReturnListener(returns::add);
        var parcel = new Parcel(0, 0);

        client.channel().basicPublish(client.exchange("direct"), "nobody", true, null, parcel.body(300_000));
        client.awaitConfirms();

        assertThat(returns).singleElement().satisfies(returned -> {
            assertThat(returned.getReplyCode()).isEqualTo(AMQP.NO_ROUTE);
            assertThat(returned.getReplyText()).isEqualTo("NO_ROUTE");
            assertThat(Parcel.read(returned.getBody())).contains(parcel);
        });
    }

    @Test
    void oneSettlementSpansSeveralQueues(Client client) throws Exception {
        List<String> queues =
                List.of(client.queue("a", "b", "c"), client.queue("a", "b", "c"), client.queue("a", "b", "c"));
        Channel channel = client.newChannel();
        for (int round = 0; round < 3; round++) {
            for (String queue : queues) {
                channel.basicGet(queue, false);
            }
        }

        channel.basicAck(3, true);
        channel.basicNack(6, true, false);
        channel.basicNack(0, true, true);

        for (String queue : queues) {
            client.awaitDepth(queue, 1);
            assertThat(client.drain(queue)).containsExactly("c again");
        }
    }

    @Test
    void consumerOfADeletedQueueIsCancelledAndItsChannelGoesOn(Client client) throws Exception {
        String queue = client.queue("held");
        Channel channel = client.connect().createChannel();
        Inbox inbox = Inbox.consume(channel, queue);
        Delivery held = inbox.take();

        client.channel().queueDelete(queue);

        eventually().until(inbox::isCancelledByBroker);
        inbox.ack(held);
        assertThat(Inbox.consume(channel, client.queue("next")).take(1)).containsExactly("next");
    }

    @Test
    @QuarryOnly("RabbitMQ applies the ack to the new queue and loses its message")
    void ackOfAMessageFromADeletedQueueDoesNotTouchItsSuccessor(Client client) throws Exception {
        String queue = client.queue("old");
        Channel channel = client.newChannel();
        long oldTag = channel.basicGet(queue, false).getEnvelope().getDeliveryTag();
        client.channel().queueDelete(queue);
        client.channel().queueDeclare(queue, true, false, false, null);
        client.publish("", queue, "new");
        channel.basicGet(queue, false);

        channel.basicAck(oldTag, false);
        channel.close();

        client.awaitDepth(queue, 1);
        assertThat(client.drain(queue)).containsExactly("new again");
    }

    @Test
    void emptyNameMeansTheLastQueueDeclaredOnTheChannel(Client client) throws Exception {
        String exchange = client.exchange("direct");
        Channel channel = client.newChannel();
        channel.queueDeclare();
        String last = channel.queueDeclare().getQueue();

        channel.queueBind("", exchange, "");
        client.publish(exchange, last, "keyed by its name");

        assertThat(Inbox.consume(channel, "").take(1)).containsExactly("keyed by its name");
    }

    @Test
    void lineBreaksAreStrippedFromDeclaredNames(Client client) throws Exception {
        String name = client.name();

        assertThat(client.channel()
                        .queueDeclare(name + "\r\n", true, false, false, null)
                        .getQueue())
                .isEqualTo(name);
    }

    @Test
    void numbersOfDifferentWidthsAreEquivalentArguments(Client client) throws Exception {
        String queue = client.name();
        client.channel().queueDeclare(queue, true, false, false, Map.of("x-max-length", (short) 100));
        client.publish("", queue, "kept");

        Queue.DeclareOk again = client.channel().queueDeclare(queue, true, false, false, Map.of("x-max-length", 100L));

        assertThat(again.getMessageCount()).isEqualTo(1);
    }
}
