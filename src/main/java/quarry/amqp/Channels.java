package quarry.amqp;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import org.jspecify.annotations.Nullable;
import quarry.amqp.wire.FrameWriter;
import quarry.amqp.wire.Method;
import quarry.broker.Session;
import quarry.message.BrokerException;
import quarry.message.ByteReader;
import quarry.message.ReplyCode;

/** The channels of an open connection: opens and closes them, and passes each frame to its own. */
final class Channels {
    private final Connection connection;
    private final Session session;
    private final Int2ObjectMap<AmqpChannel> byNumber = new Int2ObjectOpenHashMap<>(2);
    private @Nullable AmqpChannel last;

    Channels(Connection connection, Session session) {
        this.connection = connection;
        this.session = session;
    }

    /** The method is null for a frame of content. */
    void handle(int number, int type, @Nullable Method method, ByteReader payload) {
        if (connection.waitsForReader()) {
            connection.postponeFrame();
            return;
        }
        if (last == null || last.number != number) {
            last = byNumber.get(number);
        }
        if (last == null) {
            open(number, method);
        } else if (method == null) {
            last.handleContent(type, payload);
        } else {
            last.handleMethod(method, payload);
        }
    }

    private void open(int number, @Nullable Method method) {
        if (method == null) {
            throw ContentAssembler.methodExpected();
        }
        if (method != Method.CHANNEL_OPEN) {
            throw new BrokerException(ReplyCode.CHANNEL_ERROR, "expected 'channel.open'");
        }
        int limit = connection.agreement().maxChannels();
        if (byNumber.size() >= limit) {
            String reason = "number of channels opened (%d) has reached the negotiated channel_max (%d)";
            connection.fail(new BrokerException(ReplyCode.NOT_ALLOWED, reason.formatted(limit, limit)), null);
            return;
        }
        byNumber.put(number, new AmqpChannel(connection, this, session, number));
        FrameWriter frames = answerFrames(0);
        frames.startMethod(number, Method.CHANNEL_OPEN_OK).writeInt(0);
        frames.endFrame();
    }

    /** Where to write an answer that carries about this much content. */
    FrameWriter answerFrames(int contentBytes) {
        connection.answering(contentBytes);
        return connection.framing().frames();
    }

    void forget(AmqpChannel channel) {
        byNumber.remove(channel.number);
        last = null;
    }

    void abandonAll() {
        byNumber.values().forEach(AmqpChannel::abandon);
    }
}
