package quarry.broker;

import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongList;
import it.unimi.dsi.fastutil.objects.Object2ObjectLinkedOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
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

    private final Session session;
    private final Channel.Listener listener;
    private final Receiver receiver;
    private final Counters counters;
    private final Routing<QueueHandle> routing;
    private final long id;
    private final Runnable flush = this::flush;
    private final Object2ObjectLinkedOpenHashMap<DeclaredQueue<QueueHandle>, Parcel> parcels =
            new Object2ObjectLinkedOpenHashMap<>(2);
    private @Nullable PublisherConfirms confirms;
    private @Nullable Transaction transaction;
    private boolean gathering;

    // The last message's route, reused while the address stays the same. It is forgotten at each flush: all messages
    // until then had arrived before it was looked up, so none of their senders can know of a newer topology.
    private final List<Parcel> route = new ArrayList<>();
    private @Nullable Message routed;

    Publisher(Session session, Channel.Listener listener, Receiver receiver) {
        this.session = session;
        this.listener = listener;
        this.receiver = receiver;
        this.counters = session.loop.counters;
        this.routing = session.verticle.routing();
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

    void divertTo(Transaction open) {
        transaction = open;
    }

    /** Throws a {@code BrokerException} for a message that must not be published. */
    public void publish(Message published, IfUnroutable ifUnroutable) {
        Message message = checked(published);
        List<ShortString> extraKeys = RoutingKeys.extra(message);
        Message visible = extraKeys.isEmpty() ? message : RoutingKeys.withoutBlindKeys(message);
        counters.add(Metric.RECEIVED, 1);
        if (transaction != null) {
            List<DeclaredQueue<QueueHandle>> queues = routing.route(exchangeOf(message), message, extraKeys);
            for (DeclaredQueue<QueueHandle> queue : queues) {
                transaction.publish(copyFor(queue, message, visible), queue);
            }
            if (isReturned(queues.size(), ifUnroutable)) {
                transaction.returnAtCommit(published);
            }
            return;
        }
        if (!gathering) {
            gathering = true;
            session.atNextFlush(flush);
        }
        if (routed == null || !extraKeys.isEmpty() || !message.hasAddressOf(routed)) {
            findRoute(message, extraKeys);
        }
        long tag = confirms == null ? 0 : confirms.nextTag();
        for (int i = 0; i < route.size(); i++) {
            Parcel parcel = route.get(i);
            parcel.publication.add(copyFor(parcel.queue, message, visible));
            if (confirms != null) {
                parcel.tags.add(tag);
            }
        }
        if (isReturned(route.size(), ifUnroutable)) {
            listener.returned(published);
        }
    }

    private Message checked(Message message) {
        message.checkExpiration();
        ShortString userId = message.text(Property.USER_ID);
        if (userId != null && !userId.toString().equals(session.user.name())) {
            throw BrokerException.preconditionFailed("user_id property set to '%s' but authenticated user was '%s'"
                    .formatted(userId, session.user.name()));
        }
        boolean wantsDirectReply = REPLY_TO.equals(message.text(Property.REPLY_TO));
        return wantsDirectReply ? message.withText(Property.REPLY_TO, receiver.replyAddress()) : message;
    }

    private Exchange<QueueHandle> exchangeOf(Message message) {
        Exchange<QueueHandle> exchange = session.verticle.directory().exchange(message.exchange());
        if (exchange.definition().visibility() == Visibility.INTERNAL) {
            throw new BrokerException(ReplyCode.ACCESS_REFUSED, "cannot publish to internal " + exchange);
        }
        return exchange;
    }

    private void findRoute(Message message, List<ShortString> extraKeys) {
        List<DeclaredQueue<QueueHandle>> queues = routing.route(exchangeOf(message), message, extraKeys);
        route.clear();
        for (int i = 0; i < queues.size(); i++) {
            Parcel parcel = parcels.get(queues.get(i));
            if (parcel == null) {
                parcel = new Parcel(queues.get(i));
                parcels.put(parcel.queue, parcel);
            }
            route.add(parcel);
        }
        routed = routing.wasByKeyAlone() ? message : null;
    }

    /** A delayed message keeps its blind keys, because it has yet to be routed by them. */
    private static Message copyFor(DeclaredQueue<QueueHandle> queue, Message whole, Message visible) {
        return whole == visible || queue.settings().type() == QueueType.DELAY ? whole : visible;
    }

    /** Counts a routed message, and tells whether it goes back to its publisher. */
    private boolean isReturned(int queueCount, IfUnroutable ifUnroutable) {
        counters.add(Metric.ROUTED, queueCount);
        if (queueCount > 0) {
            return false;
        }
        boolean returned = ifUnroutable == IfUnroutable.RETURN;
        counters.add(returned ? Metric.UNROUTABLE_RETURNED : Metric.UNROUTABLE_DROPPED, 1);
        return returned;
    }

    private void flush() {
        gathering = false;
        routed = null;
        route.clear();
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
