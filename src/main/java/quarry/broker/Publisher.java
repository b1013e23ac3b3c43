package quarry.broker;

import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongList;
import it.unimi.dsi.fastutil.objects.Object2ObjectLinkedOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import quarry.broker.report.Metric;
import quarry.message.BrokerException;
import quarry.message.Message;
import quarry.message.Property;
import quarry.message.ReplyCode;
import quarry.message.RoutingKeys;
import quarry.message.ShortString;
import quarry.queue.Publication;
import quarry.queue.QueueType;
import quarry.topology.DeclaredQueue;
import quarry.topology.Exchange;
import quarry.topology.ExchangeDefinition.Visibility;
import quarry.topology.Permission;
import quarry.topology.Routing;

/** A channel's publishes: checks and routes each, and sends every queue one publication per socket read. */
public final class Publisher {
    /** What becomes of a message that reaches no queue. */
    public enum IfUnroutable {
        DROP,
        RETURN
    }

    private static final ShortString REPLY_TO = ShortString.of(Names.REPLY_TO);

    /** One read's messages for one queue, and their confirm tags. */
    private final class Parcel implements Sender {
        final DeclaredQueue<QueueHandle> queue;
        final Publication publication = new Publication(Publication.Origin.CLIENT);
        final LongList tags = new LongArrayList();
        private PublisherConfirms.@Nullable Round round;

        Parcel(DeclaredQueue<QueueHandle> queue) {
            this.queue = queue;
        }

        void send(PublisherConfirms.@Nullable Round confirmedWith) {
            round = confirmedWith;
            session.credit.take(publication.memoryBytes());
            queue.handle().publish(session.loop, publication, this);
        }

        @Override
        public long id() {
            return id;
        }

        @Override
        public void safe() {
            IntList refused = publication.refused();
            counters.add(Metric.REFUSED, refused.size());
            if (round != null) {
                for (int i = 0; i < refused.size(); i++) {
                    round.refuse(tags.getLong(refused.getInt(i)));
                }
                round.answered();
            }
        }

        @Override
        public void credited() {
            session.credit.giveBack(publication.memoryBytes());
        }
    }

    private final Channel channel;
    private final Session session;
    private final Channel.Listener listener;
    private final Receiver receiver;
    private final Counters counters;
    private final Routing<QueueHandle> routing;
    private final @Nullable Interception interception;
    private final long id;
    private final Runnable flush = this::flush;
    private final Object2ObjectLinkedOpenHashMap<DeclaredQueue<QueueHandle>, Parcel> parcels =
            new Object2ObjectLinkedOpenHashMap<>(2);
    private @Nullable PublisherConfirms confirms;
    private @Nullable Transaction transaction;
    private boolean gathering;
    private boolean dropsRefused;

    // The last message's route, reused while the address stays the same. It is forgotten at each flush: all messages
    // until then had arrived before it was looked up, so none of their senders can know of a newer topology.
    private final List<Parcel> route = new ArrayList<>();
    private @Nullable Message routed;

    // Counted here, and passed on to the channel and the exchange when that changes and at each flush.
    private @Nullable Exchange<QueueHandle> counted;
    private int receivedCount;
    private int routedCount;

    Publisher(Channel channel, Receiver receiver) {
        this.channel = channel;
        this.session = channel.session;
        this.listener = channel.listener;
        this.receiver = receiver;
        this.counters = channel.counters;
        this.routing = session.shard.routing;
        this.interception = Interception.of(session);
        this.id = session.nextId();
    }

    void startConfirming() {
        if (confirms == null) {
            confirms = new PublisherConfirms(listener, counters);
        }
    }

    boolean isConfirming() {
        return confirms != null;
    }

    void divertTo(@Nullable Transaction open) {
        transaction = open;
    }

    long unconfirmedCount() {
        return confirms == null ? 0 : confirms.unansweredCount();
    }

    /** Throws a {@code BrokerException} for a message that must not be published. */
    public void publish(Message sent, IfUnroutable ifUnroutable) {
        Message published;
        try {
            published = interception == null ? sent : interception.apply(sent);
        } catch (BrokerException pluginFailure) {
            refuse(pluginFailure);
            return;
        }
        publishAdmitted(published, ifUnroutable);
    }

    /** For what {@link Session#admit} gave, which the plugins have seen already. */
    public void publishAdmitted(Message published, IfUnroutable ifUnroutable) {
        Message message = checked(published);
        List<ShortString> extraKeys = RoutingKeys.extra(message);
        if (routed == null || !extraKeys.isEmpty() || !message.hasAddressOf(routed)) {
            Exchange<QueueHandle> exchange = exchangeOf(message, extraKeys);
            try {
                setRoute(routing.route(exchange, message, extraKeys));
            } catch (BrokerException pluginFailure) {
                refuse(pluginFailure);
                return;
            }
            routed = routing.wasByKeyAlone() ? message : null;
        }
        send(message, extraKeys.isEmpty() ? message : RoutingKeys.withoutBlindKeys(message));
        if (route.isEmpty()) {
            strand(published, ifUnroutable);
        }
    }

    /** For a client that has no channel to lose: without confirms, what a plugin refuses is dropped from now on. */
    public void dropWhatPluginsRefuse() {
        dropsRefused = true;
    }

    /** Fails just this publish where the client can be told so, and otherwise the channel. */
    private void refuse(BrokerException reason) {
        if ((confirms == null && !dropsRefused) || transaction != null) {
            throw reason;
        }
        refuseNext();
    }

    /** In place of a publish that {@link Session#admit} has turned down. */
    public void refuseNext() {
        if (confirms != null) {
            confirms.refuseNext();
        }
        counters.add(Metric.REFUSED, 1);
        setRoute(List.of());
        routed = null;
    }

    /** Puts a message into one queue as it is, whatever its address, for a user who could publish to that queue by name. */
    public void publishTo(String queueName, Message message) {
        DeclaredQueue<QueueHandle> queue = target(queueName);
        countFor(session.shard.directory.exchange(ShortString.EMPTY));
        setRoute(List.of(queue));
        routed = null;
        send(message, message);
    }

    /** Throws what {@link #publishTo} would. */
    public void checkMayPublishTo(String queueName) {
        target(queueName);
    }

    private DeclaredQueue<QueueHandle> target(String queueName) {
        session.access().checkPublishing(ShortString.EMPTY);
        DeclaredQueue<QueueHandle> queue = session.shard.directory.findQueue(queueName);
        if (queue == null) {
            throw session.shard.directory.notFound("queue", queueName);
        }
        return queue;
    }

    private Message checked(Message message) {
        message.checkExpiration();
        ShortString userId = message.text(Property.USER_ID);
        if (userId != null) {
            session.access().checkUserId(userId);
        }
        boolean wantsDirectReply = REPLY_TO.equals(message.text(Property.REPLY_TO));
        return wantsDirectReply ? message.withText(Property.REPLY_TO, receiver.replyAddress()) : message;
    }

    private Exchange<QueueHandle> exchangeOf(Message message, List<ShortString> extraKeys) {
        Access access = session.access();
        ShortString name = message.exchange();
        access.checkPublishing(name);
        Exchange<QueueHandle> exchange = session.shard.directory.exchange(name);
        if (exchange.definition().visibility() == Visibility.INTERNAL) {
            throw new BrokerException(ReplyCode.ACCESS_REFUSED, "cannot publish to internal " + exchange);
        }
        access.checkKey(Permission.Right.WRITE, exchange, message.routingKey());
        for (int i = 0; i < extraKeys.size(); i++) {
            access.checkKey(Permission.Right.WRITE, exchange, extraKeys.get(i));
        }
        countFor(exchange);
        return exchange;
    }

    private void setRoute(List<DeclaredQueue<QueueHandle>> queues) {
        route.clear();
        for (int i = 0; i < queues.size(); i++) {
            Parcel parcel = parcels.get(queues.get(i));
            if (parcel == null) {
                parcel = new Parcel(queues.get(i));
                parcels.put(parcel.queue, parcel);
            }
            route.add(parcel);
        }
        if (!gathering) {
            gathering = true;
            session.atNextFlush(flush);
        }
    }

    /** Adds a message to what goes to each queue of the route. */
    private void send(Message whole, Message visible) {
        long tag = confirms == null || transaction != null ? 0 : confirms.nextTag();
        for (int i = 0; i < route.size(); i++) {
            Parcel parcel = route.get(i);
            Message copy = copyFor(parcel.queue, whole, visible);
            if (transaction != null) {
                transaction.publish(copy, parcel.queue);
            } else {
                parcel.publication.add(copy);
            }
            if (confirms != null) {
                parcel.tags.add(tag);
            }
        }
        receivedCount++;
        session.protocol.messageSizes.record(whole.bodySize());
        routedCount += route.size();
        if (session.shard.isTracing()) {
            Firehose.of(channel)
                    .published(whole, route.stream().map(parcel -> parcel.queue).toList());
        }
    }

    /** A delayed message keeps its blind keys, because it has yet to be routed by them. */
    private static Message copyFor(DeclaredQueue<QueueHandle> queue, Message whole, Message visible) {
        return whole == visible || queue.settings().type() == QueueType.DELAY ? whole : visible;
    }

    private void strand(Message message, IfUnroutable ifUnroutable) {
        count(ifUnroutable == IfUnroutable.RETURN ? Metric.UNROUTABLE_RETURNED : Metric.UNROUTABLE_DROPPED, 1);
        if (ifUnroutable == IfUnroutable.RETURN && transaction != null) {
            transaction.returnAtCommit(message);
        } else if (ifUnroutable == IfUnroutable.RETURN) {
            listener.returned(message);
        }
    }

    private void countFor(@Nullable Exchange<QueueHandle> exchange) {
        if (exchange != counted) {
            count(Metric.RECEIVED, receivedCount);
            count(Metric.ROUTED, routedCount);
            counters.add(Metric.RECEIVED_TO_CONFIRM, isConfirming() ? receivedCount : 0);
            receivedCount = 0;
            routedCount = 0;
            counted = exchange;
        }
    }

    private void count(Metric metric, int amount) {
        if (counted != null) {
            counters.add(metric, amount);
            session.shard.countersOf(counted).add(metric, amount);
        }
    }

    private void flush() {
        gathering = false;
        routed = null;
        route.clear();
        countFor(null);
        if (transaction != null) {
            parcels.clear();
        }
        PublisherConfirms.Round round = confirms == null ? null : confirms.endRound(parcels.size());
        while (!parcels.isEmpty()) {
            parcels.removeFirst().send(round);
        }
    }

    void close() {
        if (confirms != null) {
            confirms.close();
        }
    }
}
