package quarry.broker;

import static quarry.message.BrokerException.preconditionFailed;

import io.vertx.core.Future;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import quarry.message.BrokerException;
import quarry.message.FieldTable;
import quarry.message.Message;
import quarry.message.ReplyCode;
import quarry.message.ShortString;
import quarry.queue.Outcome;
import quarry.queue.Settlement;
import quarry.queue.Subscriber;
import quarry.queue.Subscriber.Access;
import quarry.queue.Subscriber.Acknowledgement;
import quarry.topology.DeclarationRules;
import quarry.topology.DeclaredQueue;

/** A channel's consumers and gets, and the settling of what they were delivered. */
public final class Receiver {
    /** A message that a get found, and how many it left behind. */
    public record Got(long deliveryTag, Message message, boolean redelivered, long remaining) {}

    public record ConsumerRequest(
            ShortString tag, String queue, Acknowledgement acknowledgement, Access access, FieldTable arguments) {}

    /** How far a settlement reaches. */
    public enum Extent {
        ONE,
        /** With tag zero, all. */
        UP_TO
    }

    final SharedPrefetch sharedPrefetch = new SharedPrefetch();

    private final Session session;
    private final Channel.Listener listener;
    private final Counters counters;
    private final Map<ShortString, Subscription> subscriptions = new HashMap<>(0);
    private final UnackedDeliveries unacked = new UnackedDeliveries();
    private final UnackedDeliveries.Visitor settler = this::settleOne;
    private final ConsumerTimeout timeout;
    private @Nullable Transaction transaction;
    private @Nullable Subscription replies;
    private Outcome settling = Outcome.ACCEPTED;
    private int prefetch;
    private long lastTag;
    private boolean closed;

    Receiver(Session session, Channel.Listener listener) {
        this.session = session;
        this.listener = listener;
        this.counters = session.loop.counters;
        this.timeout = new ConsumerTimeout(session, unacked, listener::timedOut);
    }

    /** Limits each consumer that starts from now on. Zero is no limit. */
    public void setPrefetch(int count) {
        prefetch = count;
    }

    /** Limits all consumers together, at once. Zero is no limit. */
    public void setSharedPrefetch(int count) {
        boolean wasLimited = sharedPrefetch.isLimited();
        sharedPrefetch.setLimit(count);
        if (wasLimited != sharedPrefetch.isLimited()) {
            subscriptions.values().forEach(Subscription::sharedLimitSwitched);
        }
        sharedPrefetch.grant();
    }

    /** Completes before the first delivery. */
    public Future<Void> consume(ConsumerRequest request) {
        if (subscriptions.containsKey(request.tag)) {
            throw new BrokerException(ReplyCode.NOT_ALLOWED, "attempt to reuse consumer tag '" + request.tag + "'");
        }
        if (!request.queue.equals(Names.REPLY_TO)) {
            return subscribe(request, session.declarations().queue(request.queue));
        }
        if (replies != null) {
            throw preconditionFailed("reply consumer already set");
        }
        if (request.acknowledgement == Acknowledgement.MANUAL) {
            throw preconditionFailed("reply consumer cannot acknowledge");
        }
        return session.declarations()
                .declareReplyQueue()
                .compose(queue -> closed ? Future.<Void>succeededFuture() : subscribe(request, queue))
                .onSuccess(done -> replies = subscriptions.get(request.tag));
    }

    private Future<Void> subscribe(ConsumerRequest request, DeclaredQueue<QueueHandle> queue) {
        int priority = DeclarationRules.consumerPriority(request.arguments, queue);
        Subscriber.Options options =
                new Subscriber.Options(request.acknowledgement, prefetch, priority, request.access);
        Subscription subscription = new Subscription(session, this, request.tag, queue, options);
        subscriptions.put(request.tag, subscription);
        return subscription.start().onFailure(refusal -> forget(subscription));
    }

    /** Completes after the consumer's last delivery. What it holds stays unacknowledged. */
    public Future<Void> cancel(ShortString tag) {
        Subscription subscription = subscriptions.get(tag);
        if (subscription == null) {
            return Future.succeededFuture();
        }
        forget(subscription);
        return subscription.cancel();
    }

    private boolean forget(Subscription subscription) {
        if (subscription == replies) {
            replies = null;
        }
        return subscriptions.remove(subscription.tag, subscription);
    }

    void queueDeleted(Subscription subscription) {
        if (forget(subscription)) {
            listener.cancelled(subscription.tag);
        }
    }

    ShortString replyAddress() {
        if (replies == null) {
            throw preconditionFailed("fast reply consumer does not exist");
        }
        return ShortString.of(replies.queue.definition().name());
    }

    /** Passes deliveries to the client, and returns what they cost in credit. Without a source they need no settling. */
    long deliver(ShortString consumerTag, @Nullable DeliverySource source, Deliveries deliveries) {
        long creditBytes = 0;
        for (int i = 0; i < deliveries.size; i++) {
            Message message = deliveries.messages[i];
            boolean redelivered = deliveries.redelivered[i];
            listener.deliver(consumerTag, record(source, deliveries.positions[i], redelivered), redelivered, message);
            creditBytes += message.memoryBytes();
        }
        if (source != null) {
            timeout.watch(source);
        }
        return creditBytes;
    }

    /** Gives a delivery its tag. */
    private long record(@Nullable DeliverySource source, long position, boolean redelivered) {
        counters.add(Metric.DELIVERED, 1);
        counters.add(Metric.REDELIVERED, redelivered ? 1 : 0);
        lastTag++;
        if (source != null) {
            unacked.add(lastTag, source, position, session.loop.nowMillis());
        }
        return lastTag;
    }

    public Future<Optional<Got>> get(String queueName, Acknowledgement acknowledgement) {
        DeclaredQueue<QueueHandle> queue = session.declarations().queue(queueName);
        return queue.handle()
                .fetch(session.loop, acknowledgement)
                .map(found -> found.map(fetched -> {
                    DeliverySource source = acknowledgement == Acknowledgement.MANUAL
                            ? new DeliverySource(session, queue, fetched.epoch(), Settlement.NO_SUBSCRIBER)
                            : null;
                    long tag = record(source, fetched.position(), fetched.redelivered());
                    if (closed) {
                        requeueAll(Outcome.UNSENT);
                    } else if (source != null) {
                        timeout.watch(source);
                    }
                    return new Got(tag, fetched.message(), fetched.redelivered(), fetched.remaining());
                }));
    }

    /** Throws a {@code BrokerException} if the tag is not that of an unacknowledged delivery. */
    public void settle(long tag, Extent extent, Outcome outcome) {
        settling = outcome;
        if (extent == Extent.ONE) {
            unacked.remove(tag, settler);
        } else if (tag == 0) {
            unacked.removeAll(settler);
        } else {
            unacked.removeUpTo(tag, settler);
        }
        sharedPrefetch.grant();
    }

    private void settleOne(long tag, DeliverySource source, long position, long deliveredAtMillis) {
        if (transaction != null) {
            transaction.settle(new UnackedDeliveries.Delivery(tag, source, position, deliveredAtMillis), settling);
        } else {
            source.settle(position, settling);
            noteSettled(source, settling);
        }
    }

    void noteSettled(DeliverySource source, Outcome outcome) {
        counters.add(Metric.ACKNOWLEDGED, outcome == Outcome.ACCEPTED ? 1 : 0);
        sharedPrefetch.use(source.isConsumer() ? -1 : 0);
    }

    /** Requeues all that is unacknowledged, outside any transaction. */
    public void recover() {
        requeueAll(Outcome.RETURNED);
        sharedPrefetch.grant();
    }

    private void requeueAll(Outcome outcome) {
        unacked.removeAll((tag, source, position, deliveredAtMillis) -> {
            source.settle(position, outcome);
            noteSettled(source, outcome);
        });
        session.flush();
    }

    void divertTo(Transaction open) {
        transaction = open;
    }

    /** Takes back the deliveries of a transaction that did not commit. */
    void restore(List<UnackedDeliveries.Delivery> deliveries) {
        unacked.restore(deliveries);
        if (closed) {
            requeueAll(Outcome.FAILED);
        } else {
            deliveries.forEach(delivery -> timeout.watch(delivery.source()));
        }
    }

    boolean isClosed() {
        return closed;
    }

    void close() {
        closed = true;
        timeout.close();
        sharedPrefetch.setLimit(0);
        // The consumers go first, or their queues would hand the requeued messages straight back to them.
        List.copyOf(subscriptions.keySet()).forEach(this::cancel);
        requeueAll(Outcome.FAILED);
    }
}
