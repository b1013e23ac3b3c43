package quarry.amqp;

import io.vertx.core.Future;
import java.util.HexFormat;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import quarry.amqp.wire.Frame;
import quarry.amqp.wire.FrameDecoder;
import quarry.amqp.wire.FrameWriter;
import quarry.amqp.wire.Method;
import quarry.broker.Broker;
import quarry.broker.Session;
import quarry.broker.loop.Loop;
import quarry.message.BrokerException;
import quarry.message.ByteReader;
import quarry.message.ReadBuffer;
import quarry.message.ReplyCode;
import quarry.net.ClientSocket;
import quarry.protocol.Conversation;
import quarry.protocol.Heartbeats;
import quarry.topology.User;

/** One client's AMQP connection: its handshake, its own methods, and its close. */
final class Connection extends Conversation {
    private final Framing framing;
    private final FrameDecoder input;
    private final Handshake handshake;
    private @Nullable Channels channels;

    Connection(Broker broker, Loop loop, ClientSocket socket) {
        super(broker, loop, socket);
        this.framing = new Framing(transport);
        this.input = framing.input;
        this.handshake = new Handshake(broker, socket, this);
    }

    Framing framing() {
        return framing;
    }

    Handshake agreement() {
        return handshake;
    }

    // Reading

    @Override
    protected ReadBuffer input() {
        return input;
    }

    @Override
    protected void discardInput() {
        input.take(input.bufferedBytes());
    }

    @Override
    protected boolean hasStarted() {
        return handshake.hasStarted();
    }

    @Override
    protected boolean handleNext() {
        boolean complete = nextFrame();
        if (complete) {
            handleFrame();
        }
        return complete;
    }

    private boolean nextFrame() {
        if (state() == State.OPENING && !handshake.hasStarted()) {
            if (input.bufferedBytes() < Handshake.HEADER_BYTES) {
                return false;
            }
            byte[] header = input.take(Handshake.HEADER_BYTES);
            if (!handshake.start(header)) {
                drop("the protocol header is not that of AMQP 0-9-1: "
                        + HexFormat.ofDelimiter(" ").formatHex(header));
                return false;
            }
        }
        return input.next();
    }

    private void handleFrame() {
        int type = input.type();
        ByteReader payload = input.payload();
        Method method = null;
        try {
            if (type == Frame.METHOD) {
                method = Method.read(payload);
            } else if (type != Frame.HEADER
                    && type != Frame.BODY
                    && (type != Frame.HEARTBEAT || payload.remaining() > 0)) {
                throw new BrokerException(ReplyCode.FRAME_ERROR, "type " + type + ": unknown_frame");
            }
            if (input.channel() != 0 && channels != null && type != Frame.HEARTBEAT) {
                channels.handle(input.channel(), type, method, payload);
            } else if (input.channel() == 0 && method != null) {
                handleOwnMethod(method, payload);
            } else if (input.channel() != 0 || type != Frame.HEARTBEAT) {
                throw new BrokerException(
                        ReplyCode.UNEXPECTED_FRAME, "type " + type + " on channel " + input.channel());
            }
        } catch (RuntimeException e) {
            fail(e, method);
        }
    }

    private void handleOwnMethod(Method method, ByteReader arguments) {
        if (method == Method.CONNECTION_CLOSE) {
            Closes.skipFields(arguments);
            confirmClose();
        } else if (state() == State.CLOSING) {
            if (method == Method.CONNECTION_CLOSE_OK) {
                close();
            }
        } else if (state() == State.OPENING) {
            Session session = handshake.advance(method, arguments);
            if (session != null) {
                open(session);
            }
        } else if (method == Method.CONNECTION_UPDATE_SECRET) {
            // A password does not expire, so there is nothing to renew.
            framing.frames().writeMethod(0, Method.CONNECTION_UPDATE_SECRET_OK);
        } else {
            throw new BrokerException(ReplyCode.CHANNEL_ERROR, "unexpected method in connection state running");
        }
    }

    private void open(Session session) {
        channels = new Channels(this, session);
        // A client may be silent for two whole intervals, as the specification says.
        long intervalMillis = handshake.heartbeatSeconds() * 1000L;
        opened(session, new Heartbeats.Terms(intervalMillis, 2 * intervalMillis));
    }

    @Override
    protected void sendHeartbeat() {
        framing.frames().writeHeartbeat();
    }

    @Override
    protected void heartbeatsMissed() {
        drop("missed heartbeats from client, timeout: " + handshake.heartbeatSeconds() + "s");
    }

    /** Stops before the current frame, which is handled anew on {@link #resume}. */
    void postponeFrame() {
        input.unread();
        suspend();
    }

    // Flow control

    @Override
    public void blocked(String reason) {
        super.blocked(reason);
        if (handshake.clientSupports("connection.blocked")) {
            FrameWriter frames = framing.frames();
            frames.startMethod(0, Method.CONNECTION_BLOCKED).writeText(reason);
            frames.endFrame();
        }
    }

    @Override
    public void unblocked() {
        super.unblocked();
        if (handshake.clientSupports("connection.blocked")) {
            framing.frames().writeMethod(0, Method.CONNECTION_UNBLOCKED);
        }
    }

    // Closing

    @Override
    protected void closeWith(BrokerException reason) {
        requestClose(reason, null);
    }

    /** Ends the connection because of an error, which {@code method} caused if it is not null. */
    void fail(Throwable error, @Nullable Method method) {
        if (state() == State.OPENING || state() == State.OPEN) {
            requestClose(logged(error), method);
        }
    }

    /** Handles no further frame until the broker has judged the login. It logs a refusal itself. */
    void awaitLogin(Future<User> login, Consumer<User> onSuccess) {
        suspend();
        login.onComplete(outcome -> {
            if (state() != State.OPENING) {
                return;
            }
            if (outcome.succeeded()) {
                onSuccess.accept(outcome.result());
            } else if (handshake.clientSupports("authentication_failure_close")) {
                requestClose(handshake.loginRefusal(), null);
            } else {
                close();
            }
            resume();
        });
    }

    private void requestClose(BrokerException reason, @Nullable Method method) {
        leave(State.CLOSING);
        Closes.write(framing.frames(), 0, reason, method);
        loop.later(this::resume);
    }

    /** The answer waits for the session's exclusive queues to go, so that the client can declare them again. */
    private void confirmClose() {
        leave(State.CLOSED).onComplete(gone -> {
            framing.frames().writeMethod(0, Method.CONNECTION_CLOSE_OK);
            transport.closeAfterSending();
        });
    }

    @Override
    protected Future<Void> closeSession(Session open) {
        Objects.requireNonNull(channels).abandonAll();
        channels = null;
        return open.close();
    }

    @Override
    public String toString() {
        return handshake.toString();
    }
}
