package quarry.amqp;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.HexFormat;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;
import quarry.amqp.wire.Frame;
import quarry.amqp.wire.FrameDecoder;
import quarry.amqp.wire.FrameWriter;
import quarry.amqp.wire.Method;
import quarry.broker.Broker;
import quarry.broker.Loop;
import quarry.broker.Session;
import quarry.broker.report.ConnectionReport.Traffic;
import quarry.message.BrokerException;
import quarry.message.ByteReader;
import quarry.message.LogText;
import quarry.message.ReplyCode;
import quarry.net.ClientSocket;
import quarry.topology.User;

/**
 * One client's connection, from its first byte to its close. Frames are handled strictly in order: while a request waits
 * for its answer, or a publish for credit, the frames behind it wait too.
 */
final class Connection implements Transport.Peer, Session.Listener {
    private static final Logger LOG = Logger.getLogger(Connection.class);

    /** How long a client may take to confirm a close, or to read the last frames. */
    private static final int CLOSE_TIMEOUT_SECONDS = 3;

    /** While frames wait, the socket is still read up to this much, so that a disconnect is noticed. */
    private static final int MAX_WAITING_BYTES = 64 * 1024;

    private enum State {
        OPENING,
        OPEN,
        /** The broker has sent its close, and looks only for the answer. */
        CLOSING,
        /** Nothing more is read. */
        CLOSED
    }

    private final Loop loop;
    private final Transport transport;
    private final FrameDecoder input;
    private final Handshake handshake;
    private final Promise<Void> ended = Promise.promise();
    private State state = State.OPENING;
    private ScheduledFuture<?> deadline;
    private @Nullable Channels channels;
    private @Nullable Heartbeats heartbeats;
    private boolean suspended;
    private boolean blocked;
    private boolean handling;
    private boolean disconnected;

    Connection(Broker broker, Loop loop, ClientSocket socket) {
        this.loop = loop;
        this.transport = new Transport(loop, socket, this);
        this.input = transport.input;
        this.handshake = new Handshake(broker, transport, this);
        this.deadline = loop.schedule(Handshake.TIMEOUT_SECONDS, TimeUnit.SECONDS, () -> {
            if (state == State.OPENING) {
                drop("the handshake did not finish within " + Handshake.TIMEOUT_SECONDS + " s");
            }
        });
    }

    /** Completes when the socket is closed. */
    Future<Void> ended() {
        return ended.future();
    }

    Transport transport() {
        return transport;
    }

    Handshake agreement() {
        return handshake;
    }

    @Override
    public Traffic traffic() {
        return transport.traffic();
    }

    // Reading

    @Override
    public void bytesArrived() {
        handling = true;
        try {
            while (!suspended && state != State.CLOSED && nextFrame()) {
                handleFrame();
            }
        } catch (BrokerException unreadable) {
            fail(unreadable, null);
            close();
        } finally {
            handling = false;
        }
        if (channels != null) {
            channels.flush();
        }
        if (state == State.CLOSED) {
            input.take(input.bufferedBytes());
        }
        transport.setReading(!suspended || input.bufferedBytes() < MAX_WAITING_BYTES);
        // What a client sent before it went is still carried out, unless that waits for an alarm or for the client.
        if (disconnected && (!suspended || blocked || (channels != null && channels.isWaitingForReader()))) {
            end();
        }
    }

    private boolean nextFrame() {
        if (state == State.OPENING && !handshake.hasStarted()) {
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
        } else if (state == State.CLOSING) {
            if (method == Method.CONNECTION_CLOSE_OK) {
                close();
            }
        } else if (state == State.OPENING) {
            Session session = handshake.advance(method, arguments);
            if (session != null) {
                open(session);
            }
        } else if (method == Method.CONNECTION_UPDATE_SECRET) {
            // A password does not expire, so there is nothing to renew.
            transport.frames().writeMethod(0, Method.CONNECTION_UPDATE_SECRET_OK);
        } else {
            throw new BrokerException(ReplyCode.CHANNEL_ERROR, "unexpected method in connection state running");
        }
    }

    private void open(Session session) {
        state = State.OPEN;
        deadline.cancel(false);
        channels = new Channels(this, session);
        int seconds = handshake.heartbeatSeconds();
        heartbeats = new Heartbeats(
                loop, transport, seconds, () -> drop("missed heartbeats from client, timeout: " + seconds + "s"));
    }

    /** Stops after the current frame, until {@link #resume}. */
    void suspend() {
        suspended = true;
    }

    /** Stops before the current frame, which is handled anew on {@link #resume}. */
    void postponeFrame() {
        input.unread();
        suspended = true;
    }

    void resume() {
        suspended = false;
        if (!handling) {
            bytesArrived();
        }
    }

    // Flow control

    @Override
    public boolean isWritable() {
        return transport.isWritable();
    }

    @Override
    public void writable() {
        if (channels != null) {
            channels.writable();
        }
    }

    @Override
    public void mayPublishAgain() {
        resume();
    }

    @Override
    public void blocked(String reason) {
        blocked = true;
        if (handshake.clientSupports("connection.blocked")) {
            FrameWriter frames = transport.frames();
            frames.startMethod(0, Method.CONNECTION_BLOCKED).writeText(reason);
            frames.endFrame();
        }
    }

    @Override
    public void unblocked() {
        blocked = false;
        if (handshake.clientSupports("connection.blocked")) {
            transport.frames().writeMethod(0, Method.CONNECTION_UNBLOCKED);
        }
    }

    // Closing

    @Override
    public void evicted(BrokerException reason) {
        fail(reason, null);
    }

    /** Ends the connection because of an error, which {@code method} caused if it is not null. */
    void fail(Throwable error, @Nullable Method method) {
        if (state == State.CLOSING || state == State.CLOSED) {
            return;
        }
        if (!(error instanceof BrokerException refusal)) {
            LOG.error(LogText.of(handshake + " is closed after an error in the broker"), error);
            requestClose(new BrokerException(ReplyCode.INTERNAL_ERROR, "see the broker's log"), method);
            return;
        }
        logClosed(refusal.getMessage());
        requestClose(refusal, method);
    }

    /** Handles no further frame until the broker has judged the login. It logs a refusal itself. */
    void awaitLogin(Future<User> login, Consumer<User> onSuccess) {
        suspend();
        login.onComplete(outcome -> {
            if (state != State.OPENING) {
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

    void shutDown() {
        if (state == State.OPEN) {
            String reason = "broker forced connection closure with reason 'shutdown'";
            requestClose(new BrokerException(ReplyCode.CONNECTION_FORCED, reason), null);
        } else {
            close();
        }
    }

    private void requestClose(BrokerException reason, @Nullable Method method) {
        leave(State.CLOSING);
        Closes.write(transport.frames(), 0, reason, method);
        loop.later(this::resume);
    }

    /** The answer waits for the session's exclusive queues to go, so that the client can declare them again. */
    private void confirmClose() {
        leave(State.CLOSED).onComplete(gone -> {
            transport.frames().writeMethod(0, Method.CONNECTION_CLOSE_OK);
            transport.closeAfterSending();
        });
    }

    private void drop(String cause) {
        logClosed(cause);
        close();
    }

    private void close() {
        leave(State.CLOSED);
        transport.closeAfterSending();
    }

    /** Closes the session, if there is one, and gives the socket a last moment. */
    private Future<Void> leave(State next) {
        if (state == State.OPENING || state == State.OPEN) {
            deadline.cancel(false);
            deadline = loop.schedule(CLOSE_TIMEOUT_SECONDS, TimeUnit.SECONDS, transport::abort);
        }
        state = next;
        suspended = false;
        if (heartbeats != null) {
            heartbeats.stop();
        }
        Channels open = channels;
        channels = null;
        return open == null ? Future.succeededFuture() : open.closeAll();
    }

    @Override
    public void disconnected() {
        disconnected = true;
        bytesArrived();
    }

    private void end() {
        // A probe that only opens the port is not worth a line.
        if (state == State.OPEN || (state == State.OPENING && handshake.hasStarted())) {
            logClosed("client unexpectedly closed TCP connection");
        }
        leave(State.CLOSED);
        deadline.cancel(false);
        ended.tryComplete();
    }

    private void logClosed(@Nullable String cause) {
        LOG.warn(LogText.of(handshake + " is closed: " + cause));
    }
}
