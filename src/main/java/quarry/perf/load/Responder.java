package quarry.perf.load;

import java.util.function.Consumer;
import quarry.amqp.wire.Frame;
import quarry.amqp.wire.Method;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;
import quarry.message.Property;
import quarry.perf.client.Connection;
import quarry.perf.client.RunFailure;

/** Sends each body back to its reply-to address, frame by frame, as it passes to a receiver. */
final class Responder implements Connection.Deliveries {
    private static final byte[] NO_PROPERTIES = new byte[Short.BYTES];

    private final Connection connection;
    private final Receiver receiver;
    private final ByteReader properties = new ByteReader(NO_PROPERTIES);
    private final Consumer<ByteWriter> publishArguments = this::writePublishArguments;

    Responder(Connection connection, Receiver receiver) {
        this.connection = connection;
        this.receiver = receiver;
    }

    @Override
    public void begin(long deliveryTag) {
        receiver.begin(deliveryTag);
    }

    @Override
    public void header(ByteReader payload) {
        properties.reset(payload.array(), payload.position(), payload.position() + payload.remaining());
        receiver.header(payload);
        properties.skip(Integer.BYTES);
        long bodyBytes = properties.readLong();
        skipToReplyTo();
        connection.send(Method.BASIC_PUBLISH, publishArguments);
        ContentFrames.writeHeader(connection.out(), bodyBytes, NO_PROPERTIES);
    }

    /** Steps over the earlier properties that an {@link Envelope} can have. */
    private void skipToReplyTo() {
        int flags = properties.readShort();
        if ((flags & Property.REPLY_TO.flag()) == 0) {
            throw new RunFailure("damaged delivery: a request has lost its reply-to");
        }
        if ((flags & Property.HEADERS.flag()) != 0) {
            properties.skip(properties.readInt());
        }
        properties.skip(Integer.bitCount(flags & (Property.DELIVERY_MODE.flag() | Property.PRIORITY.flag())));
    }

    private void writePublishArguments(ByteWriter out) {
        int length = properties.readOctet();
        out.writeShort(0).writeOctet(0); // The default exchange.
        out.writeOctet(length).writeBytes(properties.array(), properties.skip(length), length);
        out.writeBit(false);
    }

    @Override
    public void body(ByteReader payload) {
        // The answer goes first: an ack must not come between the frames of a message.
        ByteWriter out = connection.out();
        int start = ContentFrames.reserve(out, Frame.BODY, payload.remaining());
        System.arraycopy(payload.array(), payload.position(), out.array(), start, payload.remaining());
        receiver.body(payload);
    }
}
