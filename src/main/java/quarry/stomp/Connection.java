package quarry.stomp;

import io.vertx.core.Future;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import quarry.broker.Broker;
import quarry.broker.Names;
import quarry.broker.Session;
import quarry.broker.loop.Loop;
import quarry.broker.report.ClientInfo;
import quarry.message.BrokerException;
import quarry.message.Message;
import quarry.message.ReadBuffer;
import quarry.net.ClientSocket;
import quarry.protocol.Conversation;
import quarry.stomp.wire.Command;
import quarry.stomp.wire.Frame;
import quarry.stomp.wire.FrameDecoder;
import quarry.stomp.wire.Header;
import quarry.stomp.wire.Version;
import quarry.topology.User;

/** One client's connection: reads its frames, logs it in, and turns errors into ERROR frames. */
final class Connection extends Conversation {
    /** CONNECT has no body, but some clients put a line feed there. */
    private static final int MAX_BODY_BYTES_BEFORE_LOGIN = 1024;

    private final Broker broker;
    private final FrameDecoder input = new FrameDecoder(MAX_BODY_BYTES_BEFORE_LOGIN);
    private Output output = new Output(this, transport, Version.V1_2);
    private @Nullable Requests requests;
    private @Nullable String user;
    private boolean started;

    /** What the frame under way has asked for. An error names it. */
    private byte @Nullable [] receipt;

    Connection(Broker broker, Loop loop, ClientSocket socket) {
        super(broker, loop, socket);
        this.broker = broker;
    }

    // Reading

    @Override
    protected boolean handleNext() {
        receipt = null;
        Frame frame = input.peek();
        if (frame == null || waitsForReader()) {
            return false;
        }
        started = true;
        receipt = frame.bytes(Header.RECEIPT);
        try {
            if (requests == null) {
                logIn(frame);
            } else if (!requests.handle(frame, receipt)) {
                return true;
            }
        } catch (Complaint complaint) {
            complain(complaint);
        }
        input.consume();
        return true;
    }

    /** Handles no further frame until the result is there. */
    <T extends @Nullable Object> void await(Future<T> result, Consumer<T> onSuccess) {
        suspend();
        result.map(value -> {
                    if (state() != State.CLOSED) {
                        onSuccess.accept(value);
                    }
                    return true;
                })
                .onFailure(this::fail)
                .onComplete(done -> resume());
    }

    /** For what must not happen in the middle of a call from the broker. */
    void later(Runnable task) {
        loop.later(task);
    }

    @Override
    protected ReadBuffer input() {
        return input;
    }

    @Override
    protected void discardInput() {
        input.discard();
    }

    @Override
    protected boolean hasStarted() {
        return started;
    }

    // Opening

    private void logIn(Frame frame) {
        if (frame.command() != Command.CONNECT && frame.command() != Command.STOMP) {
            throw new Complaint("Illegal command", "You must log in using CONNECT first");
        }
        Login login = new Login(frame, transport.socket());
        await(login.prove(broker).otherwiseEmpty(), proven -> {
            if (proven == null) {
                // The broker has logged why.
                closeAfter(Login.refusal("Access refused for user '" + login.user + "'"), null);
            } else {
                open(login, proven);
            }
        });
    }

    private void open(Login login, User proven) {
        user = proven.name();
        Session session;
        try {
            session = broker.openSession(proven, login.vhost, login.describe(this), this);
        } catch (BrokerException refusal) {
            complain(Login.refusal("Virtual host '" + login.vhost + "' access denied: " + refusal.reason()));
            return;
        }
        opened(session, login.heartbeats());
        input.agreeOn(login.version, Message.MAX_BODY_BYTES);
        output = new Output(this, transport, login.version);
        String sessionId = Names.unique("session-");
        requests = new Requests(this, session, output, sessionId);
        login.greet(output, sessionId);
    }

    @Override
    protected void sendHeartbeat() {
        transport.output().writeOctet('\n');
    }

    // Closing

    private void complain(Complaint complaint) {
        if (requests == null) {
            abort(complaint, receipt);
        } else {
            output.error(complaint, Header.RECEIPT_ID, receipt);
        }
    }

    /** Ends the connection with an ERROR, which names the receipt that will not come. */
    void abort(Complaint complaint, byte @Nullable [] failedReceipt) {
        if (state() != State.CLOSED) {
            logClosed(complaint.getMessage());
            closeAfter(complaint, failedReceipt);
        }
    }

    @Override
    protected void closeWith(BrokerException reason) {
        String title = reason.code().name().toLowerCase(Locale.ROOT);
        closeAfter(new Complaint(title, reason.code() + " - " + reason.reason()), receipt);
    }

    private void closeAfter(Complaint complaint, byte @Nullable [] failedReceipt) {
        leave(State.CLOSED);
        output.error(complaint, Header.RECEIPT_ID, failedReceipt);
        close();
        // If the client has gone while its frames waited, nothing else would notice.
        loop.later(this::resume);
    }

    /** The receipt waits for the session's exclusive queues to go, so that the client can declare them again. */
    void disconnect(byte @Nullable [] farewell) {
        leave(State.CLOSED).onComplete(gone -> {
            if (farewell != null) {
                output.receipt(farewell);
            }
            close();
        });
    }

    @Override
    protected Future<Void> closeSession(Session open) {
        if (requests != null) {
            requests.close();
        }
        return open.close();
    }

    @Override
    public String toString() {
        ClientInfo.Address address = ClientInfo.Address.of(transport.socket().remote());
        return "STOMP connection from " + address + (user == null ? "" : " (user '" + user + "')");
    }
}
