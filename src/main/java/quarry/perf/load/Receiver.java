package quarry.perf.load;

import java.util.function.Consumer;
import quarry.amqp.wire.Method;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;
import quarry.message.FieldTable;
import quarry.perf.client.Connection;

/** An AMQP consumer. */
final class Receiver implements Dialect.Subscriber, Connection.Deliveries {
    private static final int NO_ACK = 2;

    private final Connection connection;
    private final String queue;
    private final DeliveryCheck.Reader check;
    private final int ackEvery;
    private final Consumer<ByteWriter> getArguments;
    private long deliveryTag;
    private int unacknowledged;

    /** With an {@code ackEvery} of 0, the broker expects no acknowledgements. */
    Receiver(Connection connection, String queue, DeliveryCheck.Reader check, int ackEvery) {
        this.connection = connection;
        this.queue = queue;
        this.check = check;
        this.ackEvery = ackEvery;
        byte[] encoded = new ByteWriter()
                .writeShort(0)
                .writeText(queue)
                .writeBit(ackEvery == 0)
                .finish();
        getArguments = out -> out.writeBytes(encoded);
    }

    @Override
    public void subscribe(int prefetch) {
        if (prefetch > 0) {
            connection.request(
                    Method.BASIC_QOS,
                    out -> out.writeInt(0).writeShort(prefetch).writeBit(false));
        }
        connection.request(
                Method.BASIC_CONSUME,
                out -> out.writeShort(0)
                        .writeText(queue)
                        .writeText("perf")
                        .writeOctet(ackEvery == 0 ? NO_ACK : 0)
                        .writeTable(FieldTable.EMPTY));
    }

    @Override
    public void awaitSubscription() {
        connection.awaitReplies();
    }

    /** Asks for one message, unless it has already. */
    @Override
    public void poll() {
        if (!connection.awaitsReply()) {
            connection.request(Method.BASIC_GET, getArguments);
        }
    }

    @Override
    public void begin(long deliveryTag) {
        this.deliveryTag = deliveryTag;
    }

    @Override
    public void header(ByteReader payload) {
        payload.skip(Integer.BYTES);
        check.begin(payload.readLong());
    }

    @Override
    public void body(ByteReader payload) {
        if (check.read(payload) && ackEvery > 0 && ++unacknowledged == ackEvery) {
            acknowledge();
        }
    }

    @Override
    public void acknowledge() {
        if (unacknowledged > 0) {
            connection.ack(deliveryTag, unacknowledged > 1);
            unacknowledged = 0;
        }
    }
}
