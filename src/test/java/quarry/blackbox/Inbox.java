package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.Envelope;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** A consumer that keeps its deliveries for the test to take, and acknowledges nothing by itself. */
final class Inbox extends DefaultConsumer {
    private final BlockingQueue<Delivery> deliveries = new LinkedBlockingQueue<>();
    private volatile boolean cancelledByBroker;

    private Inbox(Channel channel) {
        super(channel);
    }

    static Inbox consume(Channel channel, String... queues) throws IOException {
        var inbox = new Inbox(channel);
        for (String queue : queues) {
            channel.basicConsume(queue, false, inbox);
        }
        return inbox;
    }

    /** The body as text, followed by " again" if the message is marked redelivered. */
    static String describe(Envelope envelope, byte[] body) {
        return new String(body, UTF_8) + (envelope.isRedeliver() ? " again" : "");
    }

    @Override
    public void handleDelivery(String tag, Envelope envelope, AMQP.BasicProperties properties, byte[] body) {
        deliveries.add(new Delivery(envelope, properties, body));
    }

    @Override
    public void handleCancel(String tag) {
        cancelledByBroker = true;
    }

    Delivery take() throws InterruptedException {
        Delivery delivery = deliveries.poll(Client.PATIENCE.toSeconds(), TimeUnit.SECONDS);
        assertThat(delivery)
                .as("a delivery (the channel's close reason: %s)", getChannel().getCloseReason())
                .isNotNull();
        return delivery;
    }

    /** Takes messages in the form of {@link #describe}. */
    List<String> take(int count) throws InterruptedException {
        var messages = new ArrayList<String>();
        while (messages.size() < count) {
            Delivery delivery = take();
            messages.add(describe(delivery.getEnvelope(), delivery.getBody()));
        }
        return messages;
    }

    void ack(Delivery delivery) throws IOException {
        getChannel().basicAck(delivery.getEnvelope().getDeliveryTag(), false);
    }

    int size() {
        return deliveries.size();
    }

    boolean isCancelledByBroker() {
        return cancelledByBroker;
    }
}
