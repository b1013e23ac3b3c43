package quarry.stomp;

import io.vertx.core.Future;
import org.jspecify.annotations.Nullable;
import quarry.broker.Channel;
import quarry.broker.Publisher.IfUnroutable;
import quarry.broker.Session;
import quarry.message.BrokerException;
import quarry.message.Message;
import quarry.message.ReplyCode;
import quarry.message.ShortString;
import quarry.stomp.wire.Command;
import quarry.stomp.wire.Frame;
import quarry.stomp.wire.Header;

/** Carries out the frames of a client that has logged in, on its one channel. */
final class Requests implements Channel.Listener {
    final Session session;

    private final Connection connection;
    private final Channel channel;
    private final Receipts receipts;
    private final Queues queues;
    private final Subscriptions subscriptions;
    private final Transactions transactions;
    private final SendMapping sends = new SendMapping();

    Requests(Connection connection, Session session, Output output, String sessionId) {
        this.connection = connection;
        this.session = session;
        this.channel = session.openChannel(1, this);
        this.receipts = new Receipts(connection, output);
        this.queues = new Queues(session.declarations());
        this.subscriptions = new Subscriptions(channel.receiver(), queues, output, sessionId);
        this.transactions = new Transactions(session.reserveMemory(connection::fail));
        channel.selectConfirms();
    }

    /** Returns false if the frame has to wait for something, and must be given again once the connection resumes. */
    boolean handle(Frame frame, byte @Nullable [] receipt) {
        if (receipts.areTooMany()) {
            return postponeUntil(receipts.allSent());
        }
        switch (frame.command()) {
            case SEND, ACK, NACK -> {
                return handleTransactional(frame, receipt);
            }
            case COMMIT -> {
                return commit(frame, receipt);
            }
            case BEGIN -> {
                transactions.begin(frame);
                receipts.done(receipt);
            }
            case ABORT -> {
                transactions.of(frame).end();
                receipts.done(receipt);
            }
            case SUBSCRIBE, UNSUBSCRIBE -> {
                session.flush();
                Future<Void> change = frame.command() == Command.SUBSCRIBE
                        ? subscriptions.subscribe(frame)
                        : subscriptions.unsubscribe(frame);
                connection.await(change, done -> receipts.done(receipt));
            }
            case DISCONNECT -> connection.await(receipts.allSent(), done -> connection.disconnect(receipt));
            default -> throw new BrokerException(ReplyCode.COMMAND_INVALID, "unexpected " + frame.command() + " frame");
        }
        return true;
    }

    private boolean postponeUntil(Future<?> ready) {
        connection.await(ready.mapEmpty(), done -> {});
        return false;
    }

    private boolean handleTransactional(Frame frame, byte @Nullable [] receipt) {
        Transactions.Open transaction = frame.has(Header.TRANSACTION) ? transactions.of(frame) : null;
        try {
            return frame.command() == Command.SEND
                    ? send(frame, transaction, receipt)
                    : settle(frame, transaction, receipt);
        } catch (Complaint complaint) {
            if (transaction == null) {
                throw complaint;
            }
            // The rest of the transaction must not be committed without this frame.
            connection.abort(complaint, receipt);
            return false;
        }
    }

    private boolean send(Frame frame, Transactions.@Nullable Open transaction, byte @Nullable [] receipt) {
        Destination destination = sends.destinationOf(frame);
        if (!session.mayPublish() || !session.hasRoomFor(frame.body().remaining())) {
            connection.suspend();
            return false;
        }
        if (queues.mustDeclare(destination)) {
            return postponeUntil(queues.declare(destination, frame));
        }
        String tempQueue = Destination.tempQueueIn(frame);
        ShortString replyQueue = tempQueue == null ? null : subscriptions.replyQueue(tempQueue);
        if (tempQueue != null && replyQueue == null) {
            return postponeUntil(subscriptions.subscribeToReplies(tempQueue));
        }
        Message message = sends.messageOf(frame, destination, replyQueue, session.nowMillis());
        if (transaction == null) {
            channel.publisher().publish(message, IfUnroutable.DROP);
            receipts.published(receipt);
        } else {
            transaction.addSend(
                    () -> channel.publisher().publish(message.receivedAt(session.nowMillis()), IfUnroutable.DROP),
                    message.memoryBytes(),
                    receipt);
        }
        return true;
    }

    private boolean settle(Frame frame, Transactions.@Nullable Open transaction, byte @Nullable [] receipt) {
        Runnable settlement = subscriptions.settlementFor(frame);
        if (transaction == null) {
            settlement.run();
        } else {
            transaction.addSettlement(settlement);
        }
        receipts.done(receipt);
        return true;
    }

    private boolean commit(Frame frame, byte @Nullable [] receipt) {
        Transactions.Open transaction = transactions.of(frame);
        // A transaction takes another way to its queues, on which it could overtake earlier publishes.
        if (!receipts.areAllSent()) {
            return postponeUntil(receipts.allSent());
        }
        if (transaction.hasSends() && !session.mayPublish()) {
            connection.suspend();
            return false;
        }
        transaction.end();
        connection.await(channel.atomically(transaction::run), done -> {
            transaction.receipts().forEach(receipts::done);
            receipts.done(receipt);
        });
        return true;
    }

    void close() {
        transactions.abortAll();
    }

    @Override
    public void deliver(ShortString consumerTag, long deliveryTag, boolean redelivered, Message message) {
        subscriptions.deliver(consumerTag, deliveryTag, redelivered, message);
    }

    @Override
    public void cancelled(ShortString consumerTag) {
        subscriptions.cancelled(consumerTag);
    }

    @Override
    public void returned(Message message) {
        throw new IllegalStateException("STOMP has no mandatory messages");
    }

    @Override
    public void confirmed(long firstTag, long lastTag) {
        receipts.confirmed(lastTag);
    }

    @Override
    public void refused(long tag) {
        receipts.refused(tag);
    }

    @Override
    public void timedOut(long timeoutMillis) {
        connection.fail(BrokerException.preconditionFailed(
                "delivery acknowledgement timed out. Timeout value used: " + timeoutMillis + " ms"));
    }

    @Override
    public void revoked(BrokerException refusal) {
        connection.fail(refusal);
    }
}
