package quarry.perf.client;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import quarry.amqp.wire.Frame;
import quarry.amqp.wire.FrameDecoder;
import quarry.amqp.wire.FrameWriter;
import quarry.amqp.wire.Method;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;
import quarry.message.ReadBuffer;

/** An AMQP connection with a single channel. */
public final class Connection extends Client {
    public static final int CHANNEL = 1;

    /** RabbitMQ's default. */
    static final int MAX_FRAME_BYTES = 128 * 1024;

    private static final int REPLY_SUCCESS = 200;

    /** Receives each message as its tag, its header frame and then its body frames. */
    public interface Deliveries {
        void begin(long deliveryTag);

        void header(ByteReader payload);

        void body(ByteReader payload);
    }

    public interface Confirms {
        void confirmed(long tag, boolean multiple);
    }

    private final FrameDecoder in = new FrameDecoder(MAX_FRAME_BYTES);
    private final FrameWriter frames;
    private Handshake.Terms terms = Handshake.Terms.INITIAL;
    private @Nullable Deliveries deliveries;
    private @Nullable Confirms confirms;
    private byte[] lastReply = new byte[0];
    private long heartbeatAtNanos = System.nanoTime();

    Connection(EventLoop loop, Link link) {
        super(loop, link);
        frames = new FrameWriter(link.out, MAX_FRAME_BYTES);
    }

    public void onDelivery(Deliveries deliveries) {
        this.deliveries = deliveries;
    }

    public void onConfirm(Confirms confirms) {
        this.confirms = confirms;
    }

    public String broker() {
        return terms.broker();
    }

    public int maxPayloadBytes() {
        return terms.frameBytes() - Frame.OVERHEAD_BYTES;
    }

    /** Writes a method that has no reply. */
    public void send(Method method, Consumer<ByteWriter> arguments) {
        boolean ofConnection = method.classId() == Method.CONNECTION_OPEN.classId();
        arguments.accept(frames.startMethod(ofConnection ? 0 : CHANNEL, method));
        frames.endFrame();
    }

    public void ack(long deliveryTag, boolean multiple) {
        frames.startMethod(CHANNEL, Method.BASIC_ACK).writeLong(deliveryTag).writeBit(multiple);
        frames.endFrame();
    }

    /** Writes a method without waiting for its reply. */
    public void request(Method method, Consumer<ByteWriter> arguments) {
        send(method, arguments);
        expectReply();
    }

    /** Writes a method, runs the loop until it is answered, and returns the answer's arguments. */
    public ByteReader call(Method method, Consumer<ByteWriter> arguments) {
        request(method, arguments);
        return awaitReplies();
    }

    /** Runs the loop until every request is answered, and returns the last answer's arguments. */
    public ByteReader awaitReplies() {
        awaitAnswers();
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
        request(
                Method.CONNECTION_CLOSE,
                out -> out.writeShort(REPLY_SUCCESS).writeText("").writeInt(0));
    }

    @Override
    void handleFrames() {
        while (in.next()) {
            switch (in.type()) {
                case Frame.METHOD -> handle(Method.read(in.payload()), in.payload());
                case Frame.HEADER -> deliveries().header(in.payload());
                case Frame.BODY -> deliveries().body(in.payload());
                case Frame.HEARTBEAT -> {}
                default -> throw RunFailure.of("the broker sent a frame of unknown type %d", in.type());
            }
        }
    }

    private void handle(Method method, ByteReader arguments) {
        if (method == Method.BASIC_DELIVER) {
            arguments.skip(arguments.readOctet());
            deliveries().begin(arguments.readLong());
            loop.noteProgress();
        } else if (method == Method.BASIC_ACK && confirms != null) {
            confirms.confirmed(arguments.readLong(), arguments.readOctet() != 0);
            loop.noteProgress();
        } else {
            handleOther(method, arguments);
        }
    }

    private void handleOther(Method method, ByteReader arguments) {
        switch (method) {
            case BASIC_GET_OK -> {
                deliveries().begin(arguments.readLong());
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

    private Deliveries deliveries() {
        if (deliveries == null) {
            throw new RunFailure("the broker sent a message to a connection that does not consume");
        }
        return deliveries;
    }
}
