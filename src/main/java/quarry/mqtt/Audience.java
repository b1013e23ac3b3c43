package quarry.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import quarry.message.FieldTable;
import quarry.message.FieldValue;
import quarry.message.Message;
import quarry.routing.TopicRouter;

/** Some subscriptions of one client, and what they make of a message that the broker has routed to them. */
final class Audience {
    /** How a message is sent. */
    @SuppressWarnings("ArrayRecordComponent")
    record Copy(Message message, byte[] topic, int qos, boolean retain, IntList subscriptionIds) {}

    private final String clientId;
    private final int qos;
    private final Collection<Subscription> subscriptions;
    private final boolean hasOptions;
    private @Nullable TopicRouter<Subscription> router;

    Audience(String clientId, int qos, Collection<Subscription> subscriptions) {
        this.clientId = clientId;
        this.qos = qos;
        this.subscriptions = subscriptions;
        this.hasOptions = subscriptions.stream().anyMatch(Subscription::hasOptions);
    }

    /** Null if the client must not get it. One that no subscription matches any more is still sent. */
    @Nullable
    Copy copyOf(Message message) {
        byte[] topic = Topics.topicOf(message.routingKey().toBytes());
        int sentQos = message.isPersistent() ? qos : 0;
        FieldTable headers = message.headers();
        FieldValue spelled = Header.TOPIC.in(headers);
        boolean isReserved = topic.length > 0 && topic[0] == '$';
        if (!hasOptions && !isReserved && spelled == null) {
            return new Copy(message, topic, sentQos, false, IntList.of());
        }
        List<Subscription> matching = matching(message);
        boolean isOwn =
                Header.PUBLISHER.in(headers) != null && clientId.equals(String.valueOf(Header.PUBLISHER.in(headers)));
        if (matching.removeIf(one -> (isOwn && one.noLocal()) || (isReserved && one.startsWithWildcard()))
                && matching.isEmpty()) {
            return null;
        }
        IntList ids = new IntArrayList(1);
        boolean retain = false;
        for (Subscription one : matching) {
            retain |= one.retainAsPublished() && Header.RETAIN.in(headers) != null;
            if (one.id() != 0) {
                ids.add(one.id());
            }
        }
        return new Copy(message, spelled == null ? topic : choose(spelled, topic, matching), sentQos, retain, ids);
    }

    /** The publisher's spelling, unless the client has subscribed to the one with slashes, which RabbitMQ delivers. */
    private static byte[] choose(FieldValue spelled, byte[] slashed, List<Subscription> matching) {
        byte[] topic = spelled.asBytes();
        boolean isWanted = Arrays.equals(Topics.topicOf(topic.clone()), slashed)
                && matching.stream().anyMatch(one -> Topics.matches(one.filter(), new String(topic, UTF_8)));
        return isWanted ? topic : slashed;
    }

    List<Subscription> matching(Message message) {
        if (router == null) {
            router = new TopicRouter<>();
            for (Subscription one : subscriptions) {
                router.bind(one.pattern(), FieldTable.EMPTY, one);
            }
        }
        List<Subscription> matching = new ArrayList<>(2);
        router.route(message.routingKey(), message, matching::add);
        return matching;
    }
}
