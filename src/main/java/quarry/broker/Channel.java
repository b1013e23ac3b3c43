package quarry.broker;

import static quarry.message.BrokerException.preconditionFailed;

import io.vertx.core.Future;
import org.jspecify.annotations.Nullable;
import quarry.broker.report.ChannelReport;
import quarry.message.BrokerException;
import quarry.message.Message;
import quarry.message.ShortString;

/** A part of a session with its own order, confirms, delivery tags and transaction. */
public final class Channel {
    /** A transaction is held in memory and written in one batch, with a copy of each message for each of its queues. */
    public static final long MAX_TRANSACTION_BYTES = 128 * 1024 * 1024;

    /** The protocol's side. It hears nothing once the channel is closed. */
    public interface Listener {
        void deliver(ShortString consumerTag, long deliveryTag, boolean redelivered, Message message);

        /** The consumer's queue was deleted. */
        void cancelled(ShortString consumerTag);

        /** A mandatory message reached no queue. This comes before its confirm. */
        void returned(Message message);

        /** Confirms the publishes from {@code firstTag} to {@code lastTag}. Every earlier one has had its answer. */
        void confirmed(long firstTag, long lastTag);

        void refused(long tag);

        /** The client has held a delivery for longer than this. The protocol closes the channel. */
        void timedOut(long timeoutMillis);

        /** The channel has lost its right to a queue, or its transaction's memory. The protocol closes it. */
        void revoked(BrokerException refusal);
    }

    final Session session;
    final int number;
    final Listener listener;
    final Counters counters;
    private final Receiver receiver;
    private final Publisher publisher;
    private @Nullable Transaction transaction;
    private boolean closed;

    Channel(Session session, int number, Listener listener) {
        this.session = session;
        this.number = number;
        this.listener = listener;
        this.counters = new Counters(session.shard.counters, session.protocol.counters, Counters.Retention.RATE);
        this.receiver = new Receiver(this);
        this.publisher = new Publisher(this, receiver);
    }

    public Publisher publisher() {
        return publisher;
    }

    public Receiver receiver() {
        return receiver;
    }

    public void selectConfirms() {
        if (transaction != null) {
            throw preconditionFailed("cannot switch from tx to confirm mode");
        }
        publisher.startConfirming();
    }

    public void selectTransactions() {
        if (publisher.isConfirming()) {
            throw preconditionFailed("cannot switch from confirm to tx mode");
        }
        if (transaction == null) {
            begin();
        }
    }

    /** Completes when the transaction would survive a crash, and its queues show its effect. */
    public Future<Void> commit() {
        Transaction committing = current();
        begin();
        return committing.commit().onSuccess(done -> {
            if (!closed) {
                committing.returns().forEach(listener::returned);
            }
        });
    }

    /**
     * Commits the publishes and settlements of some steps as one transaction, on a channel that is not transactional.
     * They take no confirm tags. After a step has thrown, the channel must be closed.
     */
    public Future<Void> atomically(Runnable steps) {
        begin();
        steps.run();
        Transaction committing = current();
        divertTo(null);
        return committing.commit();
    }

    public void rollback() {
        current().rollBack();
        begin();
    }

    private Transaction current() {
        if (transaction == null) {
            throw preconditionFailed("channel is not transactional");
        }
        return transaction;
    }

    private void begin() {
        divertTo(new Transaction(this));
    }

    private void divertTo(@Nullable Transaction next) {
        session.flush();
        transaction = next;
        publisher.divertTo(transaction);
        receiver.divertTo(transaction);
    }

    ChannelReport report() {
        var mode = publisher.isConfirming() ? ChannelReport.Mode.CONFIRMING : ChannelReport.Mode.PLAIN;
        return new ChannelReport(
                session.identity,
                number,
                transaction == null ? mode : ChannelReport.Mode.TRANSACTIONAL,
                receiver.consumerCount(),
                receiver.prefetch(),
                receiver.sharedPrefetch.limit(),
                new ChannelReport.Outstanding(
                        receiver.unacknowledgedCount(),
                        publisher.unconfirmedCount(),
                        transaction == null ? 0 : transaction.publishCount(),
                        transaction == null ? 0 : transaction.settlementCount()),
                counters.history(session.nowMillis()));
    }

    /** Cancels the consumers and requeues what is unacknowledged. */
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        session.flush();
        if (transaction != null) {
            transaction.rollBack();
            // The protocol may keep a closed channel for as long as its client likes.
            divertTo(null);
        }
        publisher.close();
        receiver.close();
        session.forget(this);
    }
}
