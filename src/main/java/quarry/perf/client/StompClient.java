package quarry.perf.client;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.function.Consumer;
import java.util.function.LongConsumer;
import quarry.message.BrokerException;
import quarry.message.ByteReader;
import quarry.message.Message;
import quarry.message.ReadBuffer;
import quarry.stomp.wire.Command;
import quarry.stomp.wire.Frame;
import quarry.stomp.wire.FrameDecoder;
import quarry.stomp.wire.FrameWriter;
import quarry.stomp.wire.Header;
import quarry.stomp.wire.Version;

/** A STOMP 1.2 connection. */
public final class StompClient extends Client {
    // The receipts of SEND frames are numbers.
    private static final byte[] REQUEST = "request".getBytes(US_ASCII);
    private static final byte[] GOODBYE = "goodbye".getBytes(US_ASCII);

    private final FrameDecoder in = new FrameDecoder(Message.MAX_BODY_BYTES);
    private final FrameWriter frames;
    private Consumer<Frame> messages = frame -> {
        throw new RunFailure("the broker sent a message to a connection that does not consume");
    };
    private LongConsumer receipts = number -> {
        throw new RunFailure("the broker sent a receipt that nobody asked for");
    };

    private StompClient(EventLoop loop, Link link) {
        super(loop, link);
        frames = new FrameWriter(link.out, Version.V1_2);
    }

    /** Logs in on another port of the loop's broker. */
    public static StompClient connect(EventLoop loop, int port) {
        Endpoint endpoint = loop.endpoint().withPort(port);
        StompClient client = loop.open(endpoint, link -> new StompClient(loop, link));
        client.start(Command.CONNECT)
                .header(Header.ACCEPT_VERSION, Version.V1_2.toString())
                .header(Header.HOST, endpoint.vhost())
                .header(Header.LOGIN, endpoint.user())
                .header(Header.PASSCODE, endpoint.password())
                .endWithoutBody();
        client.expectReply();
        client.awaitAnswers();
        return client;
    }

    public void onMessage(Consumer<Frame> handler) {
        messages = handler;
    }

    public void onReceipt(LongConsumer handler) {
        receipts = handler;
    }

    public FrameWriter start(Command command) {
        return frames.start(command);
    }

    /** Starts a frame whose receipt is awaited. */
    public FrameWriter request(Command command) {
        expectReply();
        return start(command).header(Header.RECEIPT, REQUEST);
    }

    @Override
    void requestClose() {
        expectReply();
        start(Command.DISCONNECT).header(Header.RECEIPT, GOODBYE).endWithoutBody();
    }

    @Override
    ReadBuffer input() {
        return in;
    }

    @Override
    void handleFrames() {
        try {
            for (Frame frame = in.peek(); frame != null; frame = in.peek()) {
                handle(frame);
                in.consume();
            }
        } catch (BrokerException unreadable) {
            throw new RunFailure("the broker does not speak STOMP on that port: " + unreadable.reason());
        }
    }

    private void handle(Frame frame) {
        loop.noteProgress();
        switch (frame.command()) {
            case MESSAGE -> messages.accept(frame);
            case RECEIPT -> handleReceipt(frame);
            case CONNECTED -> replied(Command.CONNECTED);
            default -> {
                ByteReader body = frame.body();
                String detail = new String(body.readBytes(body.remaining()), UTF_8);
                throw RunFailure.of("the broker sent %s: %s", frame.command(), detail.strip());
            }
        }
    }

    private void handleReceipt(Frame frame) {
        long number = frame.number(Header.RECEIPT_ID);
        if (number >= 0) {
            receipts.accept(number);
            return;
        }
        replied(Command.RECEIPT);
        if (frame.is(Header.RECEIPT_ID, GOODBYE)) {
            link.close();
        }
    }
}
