package quarry.perf.load;

import java.util.function.Consumer;
import quarry.amqp.wire.Frame;
import quarry.amqp.wire.Method;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;
import quarry.message.Property;
import quarry.perf.client.Channel;

/** Sends each body back to its reply-to address, frame by frame, as it passes to a receiver. */
final class Responder implements Channel.Deliveries {
    private static final byte[] NO_PROPERTIES = new byte[Short.BYTES];

    private final Channel channel;
    private final Receiver receiver;
    private final ByteReader properties = new ByteReader(NO_PROPERTIES);
    private final Consumer<ByteWriter> publishArguments = this::writePublishArguments;

    Responder(Channel channel, Receiver receiver) {
        this.channel = channel;
        this.receiver = receiver;
    }

    @Override
    public void begin(long deliveryTag, boolean redelivered) {
        receiver.begin(deliveryTag, redelivered);
    }

    @Override
    public void header(ByteReader payload) {
        properties.reset(payload.array(), payload.position(), payload.position() + payload.remaining());
        receiver.header(payload);
        properties.skip(Integer.BYTES);
        long bodyBytes = properties.readLong();
        HeaderFrames.seek(properties, Property.REPLY_TO);
        channel.send(Method.BASIC_PUBLISH, publishArguments);
        ContentFrames.writeHeader(channel.connection().out(), channel.number(), bodyBytes, NO_PROPERTIES);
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
        ByteWriter out = channel.connection().out();
        int start = ContentFrames.reserve(out, channel.number(), Frame.BODY, payload.remaining());
        System.arraycopy(payload.array(), payload.position(), out.array(), start, payload.remaining());
        receiver.body(payload);
    }
}
