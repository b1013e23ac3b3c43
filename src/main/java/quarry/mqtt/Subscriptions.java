package quarry.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.Future;
import org.jspecify.annotations.Nullable;
import quarry.broker.ClientIdentity;
import quarry.broker.Declarations;
import quarry.message.FieldTable;
import quarry.message.FieldValue;
import quarry.message.ShortString;
import quarry.topology.BindingDefinition;
import quarry.topology.Durability;
import quarry.topology.Lifetime;
import quarry.topology.QueueDefinition;
import quarry.topology.QueueDefinition.Ownership;

/**
 * One client's subscriptions, as bindings to its two queues, one for each QoS. A shared subscription has a queue of its
 * own, which all its clients consume.
 */
final class Subscriptions {
    private static final String OWN_PREFIX = "mqtt-subscription-";
    private static final String SHARED_PREFIX = "mqtt-share-";
    private static final String SHARE = "$share/";

    static final int MAX_CLIENT_ID_BYTES =
            ShortString.MAX_BYTES - queueOf("", 0).length();

    /** A vhost's default type may have a delivery limit, which a client with a bad line would run into. */
    private static final FieldTable KEEPING_ALL =
            FieldTable.EMPTY.with(QueueDefinition.TYPE_ARGUMENT, FieldValue.of("classic"));

    /** At QoS 0, a client that does not read loses its oldest messages rather than fill the disk. */
    private static final FieldTable KEEPING_LATEST = KEEPING_ALL
            .with("x-max-length", FieldValue.of(100_000))
            .with("x-max-length-bytes", FieldValue.of(64 * 1024 * 1024));

    private final String clientId;
    private final ClientIdentity identity;
    private final Declarations declarations;
    private final Deliveries deliveries;
    private final boolean isPersistent;
    private final @Nullable Feed[] own = new Feed[2];
    private boolean hasNoLocal;

    Subscriptions(
            String clientId,
            ClientIdentity identity,
            Declarations declarations,
            Deliveries deliveries,
            boolean isPersistent) {
        this.clientId = clientId;
        this.identity = identity;
        this.declarations = declarations;
        this.deliveries = deliveries;
        this.isPersistent = isPersistent;
    }

    static String queueOf(String clientId, int qos) {
        return OWN_PREFIX + clientId + "qos" + qos;
    }

    static boolean isShared(String filter) {
        return filter.startsWith(SHARE);
    }

    /** Without the prefix of a shared subscription. Throws a {@link Violation} for what is no filter. */
    static String plainFilterOf(String filter) {
        int start = isShared(filter) ? filter.indexOf('/', SHARE.length()) + 1 : 0;
        String plain = filter.substring(start);
        boolean hasGroup =
                start > SHARE.length() + 1 && !filter.substring(0, start).contains("+");
        String longest = isShared(filter) ? sharedQueueOf(filter) : filter;
        if (!Topics.isFilter(filter)
                || plain.isEmpty()
                || (isShared(filter) && !hasGroup)
                || longest.getBytes(UTF_8).length > ShortString.MAX_BYTES) {
            throw Reason.TOPIC_FILTER_INVALID.because(
                    "'" + ShortString.abbreviating(filter) + "' is no filter, or too long");
        }
        return plain;
    }

    private static String sharedQueueOf(String filter) {
        return SHARED_PREFIX + filter.substring(SHARE.length());
    }

    /** Whether a subscription has asked not to get the client's own messages. */
    boolean hasNoLocal() {
        return hasNoLocal;
    }

    /** Takes up what an earlier session left. */
    void resume() {
        identity.heldQueues().forEach((queue, notes) -> {
            if (!identity.hasSharedQueue(queue)) {
                return;
            }
            boolean isShared = queue.startsWith(SHARED_PREFIX);
            int qos = isShared ? Subscription.qosIn(notes) : queue.charAt(queue.length() - 1) - '0';
            Feed feed = deliveries.open(queue, qos, !isShared, Future.succeededFuture());
            for (BindingDefinition binding : identity.bindingsOf(queue)) {
                if (binding.source().equals(Topics.EXCHANGE)) {
                    Subscription subscription =
                            Subscription.read(binding.key().toString(), isShared ? notes : binding.arguments(), qos);
                    hasNoLocal |= subscription.noLocal();
                    feed.put(binding.key(), new Feed.Bound(subscription, binding));
                }
            }
            if (!isShared) {
                own[qos] = feed;
            }
        });
    }

    /** Replaces any subscription with the same filter, and gives whether there was none. */
    Future<Boolean> subscribe(Subscription subscription) {
        Feed feed = ownFeed(subscription.qos());
        BindingDefinition binding = subscription.bindingToOwn(feed.queue);
        ShortString pattern = binding.key();
        Feed.Bound replaced = feed.find(pattern);
        hasNoLocal |= subscription.noLocal();
        // Messages may come before the binding is answered.
        feed.put(pattern, new Feed.Bound(subscription, binding));
        return feed.declared
                .compose(declared -> declarations.bind(binding))
                .onFailure(refusal -> feed.put(pattern, replaced))
                .compose(bound -> replaced == null || replaced.binding().equals(binding)
                        ? Future.succeededFuture()
                        : declarations.unbind(replaced.binding()))
                .compose(unbound -> remove(own[1 - feed.qos], pattern))
                .map(moved -> replaced == null && !moved);
    }

    private Feed ownFeed(int qos) {
        Feed feed = own[qos];
        if (feed == null || feed.declared.failed()) {
            String queue = queueOf(clientId, qos);
            FieldTable arguments = qos == 0 ? KEEPING_LATEST : KEEPING_ALL;
            Future<?> declared = isPersistent
                    ? declareHeld(queue, FieldTable.EMPTY, arguments)
                    : declare(queue, Durability.TRANSIENT, Ownership.EXCLUSIVE, arguments);
            feed = deliveries.open(queue, qos, true, declared);
            own[qos] = feed;
        }
        return feed;
    }

    Future<Boolean> share(String sharedFilter, Subscription subscription) {
        String queue = sharedQueueOf(sharedFilter);
        BindingDefinition binding = subscription.bindingTo(queue, FieldTable.EMPTY);
        Feed replaced = deliveries.find(queue);
        Future<?> declared = declareHeld(queue, subscription.arguments(), KEEPING_ALL)
                .compose(done -> declarations.bind(binding))
                .compose(bound -> replaced == null ? Future.succeededFuture() : deliveries.close(replaced))
                .recover(refusal -> replaced != null
                        ? Future.failedFuture(refusal)
                        : identity.letGo(queue).compose(gone -> Future.failedFuture(refusal)));
        deliveries
                .open(queue, subscription.qos(), false, declared)
                .put(binding.key(), new Feed.Bound(subscription, binding));
        return declared.map(replaced == null);
    }

    private Future<?> declareHeld(String queue, FieldTable notes, FieldTable arguments) {
        return identity.hold(queue, notes)
                .compose(held -> identity.hasSharedQueue(queue)
                        ? Future.succeededFuture()
                        : declare(queue, Durability.DURABLE, Ownership.SHARED, arguments));
    }

    private Future<Void> declare(String queue, Durability durability, Ownership ownership, FieldTable arguments) {
        return declarations
                .declareQueue(new QueueDefinition(queue, durability, Lifetime.UNTIL_DELETED, ownership, arguments))
                .mapEmpty();
    }

    /** Gives whether there was such a subscription. */
    Future<Boolean> unsubscribe(String filter) {
        ShortString pattern = ShortString.of(Topics.patternOf(plainFilterOf(filter)));
        if (!isShared(filter)) {
            return remove(own[0], pattern)
                    .compose(first -> remove(own[1], pattern).map(second -> first || second));
        }
        Feed feed = deliveries.find(sharedQueueOf(filter));
        return feed == null
                ? Future.succeededFuture(false)
                : deliveries
                        .close(feed)
                        .compose(closed -> identity.letGo(feed.queue))
                        .map(true);
    }

    private Future<Boolean> remove(@Nullable Feed feed, ShortString pattern) {
        Feed.Bound bound = feed == null ? null : feed.find(pattern);
        if (feed == null || bound == null) {
            return Future.succeededFuture(false);
        }
        return declarations
                .unbind(bound.binding())
                .onSuccess(unbound -> feed.put(pattern, null))
                .map(true);
    }
}
