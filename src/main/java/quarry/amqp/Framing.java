package quarry.amqp;

import quarry.amqp.wire.FrameDecoder;
import quarry.amqp.wire.FrameWriter;
import quarry.message.Message;
import quarry.protocol.Transport;

/** A connection's bytes as frames. */
final class Framing {
    /** Until the client has logged in and agreed to more. */
    private static final int HANDSHAKE_FRAME_BYTES = 16 * 1024;

    final FrameDecoder input = new FrameDecoder(HANDSHAKE_FRAME_BYTES);

    private final Transport transport;
    private final FrameWriter output;

    Framing(Transport transport) {
        this.transport = transport;
        this.output = new FrameWriter(transport.output(), HANDSHAKE_FRAME_BYTES);
    }

    void limitFramesTo(int maxFrameBytes) {
        input.limitFramesTo(maxFrameBytes);
        output.limitFramesTo(maxFrameBytes);
    }

    /** Where to write the next frames. */
    FrameWriter frames() {
        transport.output();
        return output;
    }

    /** Follows a method that was written to {@link #frames}. */
    void writeContent(int channelNumber, Message message) {
        if (message.bodySize() < Message.LARGE_BODY_BYTES) {
            output.writeContent(channelNumber, message);
            return;
        }
        output.writeHeader(channelNumber, message);
        transport.stream(
                message.bytes(), message.bodySize(), new LargeBody(channelNumber, message, output.maxFrameBytes()));
    }
}
