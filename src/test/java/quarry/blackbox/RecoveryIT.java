package quarry.blackbox;

import static com.rabbitmq.client.MessageProperties.MINIMAL_PERSISTENT_BASIC;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Frames.bytes;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.GetResponse;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Whatever the broker has answered holds after SIGKILL. */
@BlackBox
@QuarryOnly
class RecoveryIT {
    @AutoClose
    private final BrokerProcess broker = new BrokerProcess();

    @Test
    void durableDefinitionsSurviveAndOthersDoNot() throws Exception {
        Client client = broker.start();
        Channel channel = client.channel();
        Map<String, Object> arguments = Map.of("x-max-length", 1000);
        channel.exchangeDeclare("transient", "fanout", false);
        channel.queueDeclare("transient", false, false, false, null);
        channel.queueDeclare("exclusive", true, true, false, null);
        channel.queueDeclare("auto-delete", true, false, true, null);
        channel.queueDeclare("durable", true, false, false, arguments);
        channel.exchangeDeclare("front", "topic", true);
        channel.exchangeDeclare("back", "headers", true, false, true, null);
        channel.queueBind("transient", "front", "#");
        channel.queueBind("durable", "transient", "");
        channel.queueBind("durable", "amq.direct", "key");
        channel.exchangeBind("back", "front", "order.*");
        channel.queueBind("durable", "back", "", Map.of("x-match", "any", "region", "north", "size", 3));

        client = broker.killAndRestart();

        assertThat(client.hasExchange("transient")).isFalse();
        assertThat(client.hasQueue("transient")).isFalse();
        assertThat(client.hasQueue("exclusive")).isFalse();
        assertThat(client.hasQueue("auto-delete")).isTrue();

        // Each of these is refused unless the stored flags and arguments are the same.
        channel = client.channel();
        channel.queueDeclare("auto-delete", true, false, true, null);
        channel.queueDeclare("durable", true, false, false, arguments);
        channel.exchangeDeclare("back", "headers", true, false, true, null);

        channel.exchangeDeclare("transient", "fanout", false);
        channel.queueDeclare("transient", false, false, false, null);
        client.publish("transient", "", "through a binding that is gone");
        client.publish("amq.direct", "key", "direct");
        client.publish("front", "order.paid", "without the header");
        var north = new AMQP.BasicProperties.Builder()
                .headers(Map.of("region", "north"))
                .build();
        channel.basicPublish("front", "order.paid", north, "chained".getBytes(UTF_8));
        client.awaitConfirms();
        assertThat(client.drain("durable")).containsExactly("direct", "chained");
        assertThat(client.drain("transient")).isEmpty();
    }

    @Test
    void deletedAndPurgedThingsStayGone() throws Exception {
        Client client = broker.start();
        Channel channel = client.channel();
        String deleted = client.queue("old");
        String replaced = client.queue("old");
        String purged = client.queue("held", "old", "old");
        String deletedExchange = client.exchange("fanout");
        String exchange = client.exchange("fanout");
        channel.queueBind(purged, deletedExchange, "");
        channel.queueBind(purged, exchange, "");
        channel.queueBind(replaced, exchange, "");
        channel.basicGet(purged, false);

        channel.queueDelete(deleted);
        channel.exchangeDelete(deletedExchange);
        channel.queueUnbind(purged, exchange, "");
        channel.queueDelete(replaced);
        channel.queueDeclare(replaced, true, false, false, null);
        channel.queuePurge(purged);
        client.publish("", replaced, "new");
        client.publish("", purged, "new");

        client = broker.killAndRestart();

        assertThat(client.hasQueue(deleted)).isFalse();
        assertThat(client.hasExchange(deletedExchange)).isFalse();
        client.channel().queueDeclare(deleted, true, false, false, null);
        client.channel().exchangeDeclare(deletedExchange, "fanout", true);
        client.publish(deletedExchange, "", "unbound");
        client.publish(exchange, "", "unbound");
        assertThat(client.drain(deleted)).isEmpty();
        // After a crash the broker may mark more messages than it delivered.
        assertThat(client.drain(replaced)).singleElement().isIn("new", "new again");
        assertThat(client.drain(purged)).isIn(List.of("held again", "new"), List.of("held again", "new again"));
    }

    @Test
    void messageKeepsItsEnvelopeAndProperties() throws Exception {
        Client client = broker.start();
        String queue = client.queue();
        client.channel().queueBind(queue, "amq.topic", "#");
        AMQP.BasicProperties properties = MINIMAL_PERSISTENT_BASIC
                .builder()
                .contentType("text/plain")
                .messageId("m-1")
                .headers(Map.of("attempt", 3L, "flags", List.of(true, 1.5)))
                .build();
        client.channel().basicPublish("amq.topic", "größe.消息", properties, bytes());
        client.awaitConfirms();

        GetResponse message = broker.killAndRestart().channel().basicGet(queue, true);

        assertThat(message.getEnvelope().getExchange()).isEqualTo("amq.topic");
        assertThat(message.getEnvelope().getRoutingKey()).isEqualTo("größe.消息");
        assertThat(message.getProps()).isEqualTo(properties);
        assertThat(message.getBody()).isEmpty();
    }
}
