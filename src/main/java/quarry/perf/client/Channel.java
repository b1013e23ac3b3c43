package quarry.perf.client;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import quarry.amqp.wire.Method;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;

/** An AMQP channel. Replies are counted for its whole connection. */
public final class Channel {
    /** Receives each message as its tag, its header frame and then its body frames. */
    public interface Deliveries {
        void begin(long deliveryTag, boolean redelivered);

        void header(ByteReader payload);

        void body(ByteReader payload);
    }

    public interface Confirms {
        void confirmed(long tag, boolean multiple);
    }

    private static final int REQUEUE = 2;

    private final Connection connection;
    private final int number;
    private @Nullable Deliveries deliveries;
    private Confirms confirms = (tag, multiple) -> {
        throw new RunFailure("the broker sent a confirm that nobody asked for");
    };

    Channel(Connection connection, int number) {
        this.connection = connection;
        this.number = number;
    }

    public Connection connection() {
        return connection;
    }

    public int number() {
        return number;
    }

    public void onDelivery(Deliveries deliveries) {
        this.deliveries = deliveries;
    }

    public void onConfirm(Confirms confirms) {
        this.confirms = confirms;
    }

    /** Writes a method that has no reply. */
    public void send(Method method, Consumer<ByteWriter> arguments) {
        arguments.accept(connection.frames.startMethod(number, method));
        connection.frames.endFrame();
    }

    public void ack(long deliveryTag, boolean multiple) {
        settle(Method.BASIC_ACK, deliveryTag, multiple ? 1 : 0);
    }

    public void requeue(long deliveryTag) {
        settle(Method.BASIC_NACK, deliveryTag, REQUEUE);
    }

    private void settle(Method method, long deliveryTag, int flags) {
        connection.frames.startMethod(number, method).writeLong(deliveryTag).writeOctet(flags);
        connection.frames.endFrame();
    }

    /** Writes a method without waiting for its reply. */
    public void request(Method method, Consumer<ByteWriter> arguments) {
        send(method, arguments);
        connection.expectReply();
    }

    /** Writes a method, runs the loop until it is answered, and returns the answer's arguments. */
    public ByteReader call(Method method, Consumer<ByteWriter> arguments) {
        request(method, arguments);
        return awaitReplies();
    }

    /** Runs the loop until every request is answered, and returns the last answer's arguments. */
    public ByteReader awaitReplies() {
        connection.awaitAnswers();
        return connection.lastReply();
    }

    public boolean awaitsReply() {
        return connection.awaitsReply();
    }

    Confirms confirms() {
        return confirms;
    }

    Deliveries deliveries() {
        if (deliveries == null) {
            throw new RunFailure("the broker sent a message to a channel that does not consume");
        }
        return deliveries;
    }
}
