package quarry.perf.client;

import java.util.ArrayList;
import java.util.List;
import quarry.amqp.wire.Frame;
import quarry.amqp.wire.FrameDecoder;
import quarry.amqp.wire.FrameWriter;
import quarry.amqp.wire.Method;
import quarry.message.ByteReader;
import quarry.message.ReadBuffer;

/** An AMQP connection. */
public final class Connection extends Client {
    /** RabbitMQ's default. */
    static final int MAX_FRAME_BYTES = 128 * 1024;

    private static final int REPLY_SUCCESS = 200;

    final FrameWriter frames;

    private final FrameDecoder in = new FrameDecoder(MAX_FRAME_BYTES);
    private final List<Channel> channels = new ArrayList<>();
    private Handshake.Terms terms = Handshake.Terms.INITIAL;
    private byte[] lastReply = new byte[0];
    private long heartbeatAtNanos = System.nanoTime();

    Connection(EventLoop loop, Link link) {
        super(loop, link);
        frames = new FrameWriter(link.out, MAX_FRAME_BYTES);
        channels.add(new Channel(this, 0));
    }

    public Channel openChannel() {
        Channel channel = new Channel(this, channels.size());
        channels.add(channel);
        channel.call(Method.CHANNEL_OPEN, out -> out.writeText(""));
        return channel;
    }

    /** Channel 0 carries the methods of the connection itself. */
    public Channel channel(int number) {
        if (number >= channels.size()) {
            throw RunFailure.of("the broker used channel %d, which is not open", number);
        }
        return channels.get(number);
    }

    public String broker() {
        return terms.broker();
    }

    public int maxPayloadBytes() {
        return terms.frameBytes() - Frame.OVERHEAD_BYTES;
    }

    ByteReader lastReply() {
        return new ByteReader(lastReply);
    }

    void agreeOn(Handshake.Terms terms) {
        this.terms = terms;
    }

    @Override
    ReadBuffer input() {
        return in;
    }

    @Override
    void keepAlive(long nowNanos) {
        long halfIntervalNanos = terms.heartbeatSeconds() * 500_000_000L;
        if (halfIntervalNanos > 0 && nowNanos - heartbeatAtNanos >= halfIntervalNanos) {
            heartbeatAtNanos = nowNanos;
            frames.writeHeartbeat();
        }
    }

    @Override
    void requestClose() {
        channel(0)
                .request(
                        Method.CONNECTION_CLOSE,
                        out -> out.writeShort(REPLY_SUCCESS).writeText("").writeInt(0));
    }

    @Override
    void handleFrames() {
        while (in.next()) {
            Channel channel = channel(in.channel());
            switch (in.type()) {
                case Frame.METHOD -> handle(channel, Method.read(in.payload()), in.payload());
                case Frame.HEADER -> channel.deliveries().header(in.payload());
                case Frame.BODY -> channel.deliveries().body(in.payload());
                case Frame.HEARTBEAT -> {}
                default -> throw RunFailure.of("the broker sent a frame of unknown type %d", in.type());
            }
        }
    }

    private void handle(Channel channel, Method method, ByteReader arguments) {
        if (method == Method.BASIC_DELIVER) {
            arguments.skip(arguments.readOctet());
            channel.deliveries().begin(arguments.readLong(), arguments.readOctet() != 0);
            loop.noteProgress();
        } else if (method == Method.BASIC_ACK) {
            channel.confirms().confirmed(arguments.readLong(), arguments.readOctet() != 0);
            loop.noteProgress();
        } else {
            handleOther(channel, method, arguments);
        }
    }

    private void handleOther(Channel channel, Method method, ByteReader arguments) {
        switch (method) {
            case BASIC_GET_OK -> {
                channel.deliveries().begin(arguments.readLong(), arguments.readOctet() != 0);
                replied(method);
            }
            case BASIC_GET_EMPTY -> awaitedReplies--; // Not progress: polling for a lost message must time out.
            case CONNECTION_BLOCKED -> blockedBy = arguments.readText();
            case CONNECTION_UNBLOCKED -> blockedBy = null;
            case BASIC_NACK -> throw RunFailure.of("the broker nacked publish %,d", arguments.readLong());
            case BASIC_CANCEL -> throw new RunFailure("the broker cancelled a consumer");
            case CONNECTION_CLOSE, CHANNEL_CLOSE, BASIC_RETURN ->
                throw RunFailure.of("the broker sent %s: %d %s", method, arguments.readShort(), arguments.readText());
            case CONNECTION_CLOSE_OK -> {
                awaitedReplies = 0;
                link.close();
            }
            default -> {
                if (arguments.remaining() > 0) {
                    lastReply = arguments.readBytes(arguments.remaining());
                }
                replied(method);
            }
        }
    }
}
