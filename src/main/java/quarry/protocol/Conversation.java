package quarry.protocol;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;
import quarry.broker.Broker;
import quarry.broker.Session;
import quarry.broker.loop.Loop;
import quarry.broker.report.ClientInfo;
import quarry.broker.report.ConnectionReport.Traffic;
import quarry.message.BrokerException;
import quarry.message.FieldTable;
import quarry.message.LogText;
import quarry.message.ReadBuffer;
import quarry.message.ReplyCode;
import quarry.net.ClientCertificate;
import quarry.net.ClientSocket;
import quarry.net.TlsSession;

/**
 * One client's connection, from its first byte to its close, whatever its protocol. Frames are handled strictly in order:
 * while a request waits for its answer, or a publish for credit, the frames behind it wait too.
 */
public abstract class Conversation implements Session.Listener {
    private static final Logger LOG = Logger.getLogger(Conversation.class);

    private static final int LOGIN_TIMEOUT_SECONDS = 10;

    /** How long a client may take to confirm a close, or to read the last frames. */
    private static final int CLOSE_TIMEOUT_SECONDS = 3;

    /** While frames wait, the socket is still read up to this much, so that a disconnect is noticed. */
    private static final int MAX_WAITING_BYTES = 64 * 1024;

    /** A client that sends requests without reading the answers is not read either, once this much has piled up. */
    private static final int MAX_UNREAD_ANSWER_BYTES = 4 * 1024 * 1024;

    private static final int TYPICAL_ANSWER_BYTES = 128;

    protected enum State {
        OPENING,
        OPEN,
        /** The broker has sent its close, and looks only for the answer. */
        CLOSING,
        /** Nothing more is read. */
        CLOSED
    }

    protected final Loop loop;
    protected final Transport transport;

    final Footprint footprint;

    private final Promise<Void> loggedIn = Promise.promise();
    private final Promise<Void> ended = Promise.promise();
    private State state = State.OPENING;
    private @Nullable ScheduledFuture<?> deadline;
    private @Nullable Session session;
    private @Nullable Heartbeats heartbeats;
    private long unreadAnswerBytes;
    private boolean waitingForReader;
    private boolean suspended;
    private boolean blocked;
    private boolean handling;
    private boolean disconnected;

    protected Conversation(Broker broker, Loop loop, ClientSocket socket) {
        this.loop = loop;
        this.footprint = new Footprint(broker, this, socket);
        this.transport = new Transport(this, socket, broker.clientMemory());
        this.deadline = loop.schedule(LOGIN_TIMEOUT_SECONDS, TimeUnit.SECONDS, () -> {
            if (state == State.OPENING) {
                drop("the handshake did not finish within " + LOGIN_TIMEOUT_SECONDS + " s");
            }
        });
    }

    // The protocol's part

    /** Where what is read waits for {@link #handleNext}. */
    protected abstract ReadBuffer input();

    /** Handles one frame, or returns false if none is complete. What it throws goes to {@link #fail}, and closes. */
    protected abstract boolean handleNext();

    protected abstract void discardInput();

    /** Whether the client has shown that it speaks the protocol. A probe of the port is not worth a line in the log. */
    protected abstract boolean hasStarted();

    /** Writes the protocol's error, and then calls {@link #close} or {@link #leave}. */
    protected abstract void closeWith(BrokerException reason);

    /** Runs once, when an open connection ends for whatever reason. */
    protected Future<Void> closeSession(Session open) {
        return open.close();
    }

    /** Names the client in the log. */
    @Override
    public abstract String toString();

    // Opening

    protected final State state() {
        return state;
    }

    public final ClientInfo clientInfo(
            String protocol, String mechanism, FieldTable properties, ClientInfo.Tuning tuning) {
        ClientSocket socket = transport.socket();
        return new ClientInfo(
                protocol,
                ClientInfo.Address.of(socket.remote()),
                ClientInfo.Address.of(socket.local()),
                mechanism,
                properties,
                tuning,
                socket.tls().map(Conversation::describe).orElse(null));
    }

    private static ClientInfo.Tls describe(TlsSession tls) {
        return new ClientInfo.Tls(
                tls.protocol(),
                tls.cipher(),
                tls.certificate().map(ClientCertificate::subject).orElse(null),
                tls.certificate().map(ClientCertificate::issuer).orElse(null));
    }

    /** Ends the login's time limit, and starts the heartbeats. */
    protected final void opened(Session opened, Heartbeats.Terms terms) {
        state = State.OPEN;
        session = opened;
        cancelDeadline();
        transport.socket().admit();
        loggedIn.complete();
        heartbeats = new Heartbeats(this, terms);
    }

    protected void sendHeartbeat() {}

    protected void heartbeatsMissed() {
        drop("missed heartbeats from client");
    }

    // Reading

    final void bytesArrived() {
        handling = true;
        try {
            while (!suspended && state != State.CLOSED && handleNext()) {}
        } catch (RuntimeException unreadable) {
            fail(unreadable);
            close();
        } finally {
            handling = false;
        }
        if (session != null) {
            session.flush();
        }
        if (state == State.CLOSED) {
            discardInput();
        }
        footprint.afterRead(input());
        transport.setReading(
                !suspended || input().bufferedBytes() < Math.min(MAX_WAITING_BYTES, footprint.readBytes()));
        // What a client sent before it went is still carried out, unless that waits for an alarm or for the client.
        if (disconnected && (!suspended || blocked || waitingForReader)) {
            end();
        }
    }

    /**
     * Call it before memory is taken for a message that spans frames, and when that is given back. Throws a {@code
     * BrokerException} if there is no room.
     */
    public final void assemble(int changeBytes) {
        footprint.assemble(changeBytes);
    }

    /** Stops after the current frame, until {@link #resume}. */
    public final void suspend() {
        suspended = true;
    }

    public final void resume() {
        suspended = false;
        if (!handling) {
            bytesArrived();
        }
    }

    // Flow control

    /** Call it for each answer to a request, which carries about this much content. */
    public final void answering(int contentBytes) {
        if (!transport.isWritable()) {
            unreadAnswerBytes += contentBytes + TYPICAL_ANSWER_BYTES;
        }
    }

    /** Ask before each request. After a yes, the connection is suspended until the client has read its answers. */
    public final boolean waitsForReader() {
        if (unreadAnswerBytes > MAX_UNREAD_ANSWER_BYTES) {
            waitingForReader = true;
            suspend();
        }
        return waitingForReader;
    }

    @Override
    public boolean isWritable() {
        return transport.isWritable();
    }

    /** The socket takes more again. */
    protected void writable() {
        unreadAnswerBytes = 0;
        if (session != null) {
            session.writable();
        }
        if (waitingForReader) {
            waitingForReader = false;
            resume();
        }
    }

    @Override
    public void mayPublishAgain() {
        resume();
    }

    @Override
    public void blocked(String reason) {
        blocked = true;
    }

    @Override
    public void unblocked() {
        blocked = false;
    }

    @Override
    public final Traffic traffic() {
        return transport.traffic();
    }

    // Closing

    @Override
    public final void evicted(BrokerException reason) {
        fail(reason);
    }

    final void holdsTooMuch(BrokerException reason) {
        fail(reason);
        resume();
    }

    /** An error could only queue up behind what the client has not read. */
    final void readsTooLittle(BrokerException reason) {
        if (transport.isOpen()) {
            drop(reason.getMessage());
            transport.abort();
        }
    }

    /** Ends the connection because of an error, and tells the client and the log. */
    public final void fail(Throwable error) {
        if (state == State.OPENING || state == State.OPEN) {
            closeWith(logged(error));
        }
    }

    /** Logs that an error closes the connection, and gives what the client may know of it. */
    protected final BrokerException logged(Throwable error) {
        if (error instanceof BrokerException refusal) {
            logClosed(refusal.getMessage());
            return refusal;
        }
        LOG.error(LogText.of(this + " is closed after an error in the broker"), error);
        return new BrokerException(ReplyCode.INTERNAL_ERROR, "see the broker's log");
    }

    /** The broker stops. */
    protected void shutDown() {
        if (state == State.OPEN) {
            closeWith(new BrokerException(
                    ReplyCode.CONNECTION_FORCED, "broker forced connection closure with reason 'shutdown'"));
        } else {
            close();
        }
    }

    /** Closes with a line in the log, and no word to the client. */
    protected final void drop(@Nullable String cause) {
        logClosed(cause);
        close();
    }

    /** Closes once the frames so far are out. */
    protected final void close() {
        leave(State.CLOSED);
        transport.closeAfterSending();
    }

    /** Closes the session, if there is one, and gives the socket a last moment. */
    protected final Future<Void> leave(State next) {
        if (state == State.OPENING || state == State.OPEN) {
            cancelDeadline();
            deadline = loop.schedule(CLOSE_TIMEOUT_SECONDS, TimeUnit.SECONDS, transport::abort);
        }
        state = next;
        suspended = false;
        if (heartbeats != null) {
            heartbeats.stop();
        }
        Session open = session;
        session = null;
        return open == null ? Future.succeededFuture() : closeSession(open);
    }

    final void disconnected() {
        disconnected = true;
        bytesArrived();
    }

    private void end() {
        if (state == State.OPEN || (state == State.OPENING && hasStarted())) {
            logClosed("client unexpectedly closed TCP connection");
        }
        leave(State.CLOSED);
        discardInput();
        cancelDeadline();
        footprint.end();
        ended.tryComplete();
    }

    final Future<Void> loggedIn() {
        return loggedIn.future();
    }

    /** Completes when the socket is closed. */
    final Future<Void> ended() {
        return ended.future();
    }

    private void cancelDeadline() {
        if (deadline != null) {
            deadline.cancel(false);
            deadline = null;
        }
    }

    protected final void logClosed(@Nullable String cause) {
        LOG.warn(LogText.of(this + " is closed: " + cause));
    }
}
