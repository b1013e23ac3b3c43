package quarry.amqp;

import java.util.function.Consumer;
import quarry.amqp.wire.FrameWriter;
import quarry.amqp.wire.Method;
import quarry.broker.Channel;
import quarry.broker.Receiver;
import quarry.message.BrokerException;
import quarry.message.ByteWriter;
import quarry.message.Message;
import quarry.message.ReplyCode;
import quarry.message.ShortString;

/** Writes what the broker has to say on one channel. */
final class ChannelOutput implements Channel.Listener {
    private final Connection connection;
    private final Framing framing;
    private final Channels siblings;
    private final AmqpChannel channel;
    private final int number;

    ChannelOutput(Connection connection, Channels siblings, AmqpChannel channel) {
        this.connection = connection;
        this.framing = connection.framing();
        this.siblings = siblings;
        this.channel = channel;
        this.number = channel.number;
    }

    void answer(Method method) {
        siblings.answerFrames(0).writeMethod(number, method);
    }

    void answer(Method method, Consumer<ByteWriter> fields) {
        FrameWriter frames = siblings.answerFrames(0);
        fields.accept(frames.startMethod(number, method));
        frames.endFrame();
    }

    void answerUnless(boolean noWait, Method method) {
        answerUnless(noWait, method, fields -> {});
    }

    void answerUnless(boolean noWait, Method method, Consumer<ByteWriter> fields) {
        if (!noWait) {
            answer(method, fields);
        }
    }

    /** A count as the protocol's 32 bits can tell it. Clients that read them as signed must not see a negative one. */
    static int count(long messages) {
        return (int) Math.min(messages, Integer.MAX_VALUE);
    }

    @Override
    public void deliver(ShortString consumerTag, long deliveryTag, boolean redelivered, Message message) {
        FrameWriter frames = framing.frames();
        ByteWriter fields = frames.startMethod(number, Method.BASIC_DELIVER)
                .writeShortString(consumerTag)
                .writeLong(deliveryTag)
                .writeBit(redelivered);
        writeAddress(fields, message);
        finish(frames, message);
    }

    void got(Receiver.Got got) {
        FrameWriter frames = siblings.answerFrames(got.message().memoryBytes());
        ByteWriter fields = frames.startMethod(number, Method.BASIC_GET_OK)
                .writeLong(got.deliveryTag())
                .writeBit(got.redelivered());
        writeAddress(fields, got.message()).writeInt(count(got.remaining()));
        finish(frames, got.message());
    }

    @Override
    public void returned(Message message) {
        FrameWriter frames = siblings.answerFrames(message.memoryBytes());
        ByteWriter fields = frames.startMethod(number, Method.BASIC_RETURN)
                .writeShort(ReplyCode.NO_ROUTE.number())
                .writeText(ReplyCode.NO_ROUTE.name());
        writeAddress(fields, message);
        finish(frames, message);
    }

    private static ByteWriter writeAddress(ByteWriter fields, Message message) {
        return fields.writeBytes(message.bytes(), 0, message.propertiesOffset());
    }

    private void finish(FrameWriter frames, Message message) {
        frames.endFrame();
        framing.writeContent(number, message);
    }

    @Override
    public void confirmed(long firstTag, long lastTag) {
        answer(Method.BASIC_ACK, fields -> fields.writeLong(lastTag).writeBit(lastTag > firstTag));
    }

    @Override
    public void refused(long tag) {
        answer(Method.BASIC_NACK, fields -> fields.writeLong(tag).writeBit(false));
    }

    @Override
    public void cancelled(ShortString consumerTag) {
        if (connection.agreement().clientSupports("consumer_cancel_notify")) {
            answer(
                    Method.BASIC_CANCEL,
                    fields -> fields.writeShortString(consumerTag).writeBit(true));
        }
    }

    @Override
    public void revoked(BrokerException refusal) {
        channel.fail(refusal, null);
    }

    @Override
    public void timedOut(long timeoutMillis) {
        String reason =
                "delivery acknowledgement on channel %d timed out. Timeout value used: %d ms. This timeout value"
                        + " can be configured, see consumers doc guide to learn more";
        channel.fail(BrokerException.preconditionFailed(reason.formatted(number, timeoutMillis)), null);
    }
}
