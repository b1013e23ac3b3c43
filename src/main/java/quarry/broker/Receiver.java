package quarry.broker;

import static quarry.message.BrokerException.preconditionFailed;

import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import quarry.broker.report.ConsumerReport;
import quarry.broker.report.Metric;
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
import quarry.topology.Permission;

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

    private final Channel channel;
    private final Session session;
    private final Channel.Listener listener;
    private final Counters counters;
    private final Map<ShortString, Subscription> subscriptions = new HashMap<>(0);
    private final UnackedDeliveries unacked = new UnackedDeliveries();
    private final UnackedDeliveries.Visitor settler = this::settleOne;
    private final ConsumerTimeout timeout;
    private @Nullable Transaction transaction;
    private @Nullable Subscription replies;
    private @Nullable DeliverySource lastGetSource;
    private Outcome settling = Outcome.ACCEPTED;
    private int uncountedAcknowledgements;
    private int prefetch;
    private long lastTag;
    private boolean closed;

    Receiver(Channel channel) {
        this.channel = channel;
        this.session = channel.session;
        this.listener = channel.listener;
        this.counters = channel.counters;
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
            return subscribe(request, session.declarations().queueToRead(request.queue));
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
        Subscription subscription = new Subscription(session, this, request, queue, options);
        session.account.take("consumer", subscription.memoryBytes());
        session.sessions.consumerCount++;
        subscriptions.put(request.tag, subscription);
        subscription.announce("consumer.created");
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
        boolean known = subscriptions.remove(subscription.tag, subscription);
        if (known) {
            session.account.giveBack(subscription.memoryBytes());
            session.sessions.consumerCount--;
            subscription.announce("consumer.deleted");
        }
        return known;
    }

    /** Permissions have changed. */
    void reviewAccess() {
        try {
            subscriptions.values().stream()
                    .filter(one -> one != replies)
                    .forEach(one -> session.access().checkQueue(Permission.Right.READ, one.queue.name()));
        } catch (BrokerException refusal) {
            listener.revoked(refusal);
        }
    }

    int consumerCount() {
        return subscriptions.size();
    }

    int prefetch() {
        return prefetch;
    }

    int unacknowledgedCount() {
        return unacked.size();
    }

    void reportTo(List<ConsumerReport> reports) {
        subscriptions.values().stream()
                .filter(one -> one != replies)
                .forEach(one -> reports.add(one.report(channel.number)));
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
    long deliver(Subscription subscription, @Nullable DeliverySource source, Deliveries deliveries) {
        long creditBytes = 0;
        for (int i = 0; i < deliveries.size; i++) {
            Message message = deliveries.messages[i];
            listener.deliver(
                    subscription.tag, tagFor(source, deliveries.positions[i]), deliveries.redelivered[i], message);
            creditBytes += message.memoryBytes();
        }
        for (int i = 0; session.shard.isTracing() && i < deliveries.size; i++) {
            Firehose.of(channel).delivered(deliveries.messages[i], subscription.queue, deliveries.redelivered[i]);
        }
        counters.addDeliveries(
                source == null ? Metric.CONSUMED_AUTOMATIC : Metric.CONSUMED_MANUAL,
                deliveries.size,
                deliveries.redeliveredCount);
        if (source != null) {
            source.noteDelivered(deliveries.size);
            timeout.watch(source);
        }
        return creditBytes;
    }

    private long tagFor(@Nullable DeliverySource source, long position) {
        lastTag++;
        if (source != null) {
            unacked.add(lastTag, source, position, session.loop.nowMillis());
        }
        return lastTag;
    }

    public Future<Optional<Got>> get(String queueName, Acknowledgement acknowledgement) {
        return get(queueName, new Question.Get(acknowledgement, unacked.size(), false, 1, 0))
                .map(found -> found.isEmpty() ? Optional.empty() : Optional.of(found.get(0)));
    }

    /** Gets messages until one of the limits is reached. They must be settled, and a paused queue gives them too. */
    public Future<List<Got>> take(String queueName, int maxMessages, long maxBytes) {
        return get(queueName, new Question.Get(Acknowledgement.MANUAL, 0, true, maxMessages, maxBytes));
    }

    private Future<List<Got>> get(String queueName, Question.Get get) {
        DeclaredQueue<QueueHandle> queue = session.declarations().queueToRead(queueName);
        return queue.handle().ask(session.loop, get).map(found -> {
            counters.add(Metric.GET_EMPTY, found.isEmpty() ? 1 : 0);
            List<Got> all = new ArrayList<>(found.size());
            found.forEach(fetched -> all.add(got(queue, get.acknowledgement(), fetched)));
            return all;
        });
    }

    private Got got(DeclaredQueue<QueueHandle> queue, Acknowledgement acknowledgement, Fetched fetched) {
        DeliverySource source = acknowledgement == Acknowledgement.MANUAL ? sourceForGet(queue, fetched.epoch()) : null;
        long tag = tagFor(source, fetched.position());
        counters.addDeliveries(Metric.ofGet(acknowledgement), 1, fetched.redelivered() ? 1 : 0);
        if (session.shard.isTracing()) {
            Firehose.of(channel).delivered(fetched.message(), queue, fetched.redelivered());
        }
        if (closed) {
            requeueAll(Outcome.UNSENT);
        } else if (source != null) {
            timeout.watch(source);
        }
        return new Got(tag, fetched.message(), fetched.redelivered(), fetched.remaining());
    }

    /** Gets from one queue share a source, so that they are settled together. */
    private DeliverySource sourceForGet(DeclaredQueue<QueueHandle> queue, long epoch) {
        if (lastGetSource == null || lastGetSource.queue != queue || lastGetSource.epoch != epoch) {
            lastGetSource = new DeliverySource(session, queue, epoch, Settlement.NO_SUBSCRIBER);
        }
        return lastGetSource;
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
        countAcknowledged();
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
        uncountedAcknowledgements += outcome == Outcome.ACCEPTED ? 1 : 0;
        source.noteSettled();
        sharedPrefetch.use(source.isConsumer() ? -1 : 0);
    }

    void countAcknowledged() {
        counters.add(Metric.ACKNOWLEDGED, uncountedAcknowledgements);
        uncountedAcknowledgements = 0;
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

    void divertTo(@Nullable Transaction open) {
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

    public boolean isClosed() {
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
