package quarry.blackbox;

import static com.rabbitmq.client.MessageProperties.MINIMAL_PERSISTENT_BASIC;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Delivery;
import java.io.IOException;
import java.util.HashMap;

/** A persistent text message that a test builds up and sends. */
record Letter(String body, AMQP.BasicProperties properties) {
    static Letter letter(Object body) {
        return new Letter(body.toString(), MINIMAL_PERSISTENT_BASIC);
    }

    static String text(Delivery delivery) {
        return new String(delivery.getBody(), UTF_8);
    }

    Letter header(String name, Object value) {
        var headers = new HashMap<String, Object>();
        if (properties.getHeaders() != null) {
            headers.putAll(properties.getHeaders());
        }
        headers.put(name, value);
        return with(properties.builder().headers(headers));
    }

    Letter delay(long millis) {
        return header("x-delay", millis);
    }

    Letter expiration(long millis) {
        return with(properties.builder().expiration(Long.toString(millis)));
    }

    Letter id(String messageId) {
        return with(properties.builder().messageId(messageId));
    }

    Letter priority(int priority) {
        return with(properties.builder().priority(priority));
    }

    /** Takes up about a kilobyte more, so that a few thousand outgrow the smallest message memory. */
    Letter bulky() {
        return header("padding", "x".repeat(1000));
    }

    private Letter with(AMQP.BasicProperties.Builder changed) {
        return new Letter(body, changed.build());
    }

    void publish(Channel channel, String exchange, String routingKey) throws IOException {
        channel.basicPublish(exchange, routingKey, properties, body.getBytes(UTF_8));
    }

    /** Publishes and waits for the confirm. */
    void send(Client client, String exchange, String routingKey) throws Exception {
        publish(client.channel(), exchange, routingKey);
        client.awaitConfirms();
    }

    void send(Client client, String queue) throws Exception {
        send(client, "", queue);
    }
}
