package quarry.broker;

import java.util.List;
import java.util.stream.Stream;
import quarry.broker.report.Trace;
import quarry.message.BrokerException;
import quarry.message.FieldTable;
import quarry.message.FieldValue;
import quarry.message.Message;
import quarry.message.Property;
import quarry.message.PropertyTable;
import quarry.message.RoutingKeys;
import quarry.message.ShortString;
import quarry.topology.DeclaredQueue;
import quarry.topology.Exchange;

/**
 * Copies a channel's publishes and deliveries to {@code amq.rabbitmq.trace}, with RabbitMQ's keys and headers, and shows
 * them to the live traces.
 */
final class Firehose {
    private static final ShortString TRACE = ShortString.of(Exchange.TRACE);

    private Firehose() {}

    static void published(Channel channel, Message message, Stream<DeclaredQueue<QueueHandle>> route) {
        List<DeclaredQueue<QueueHandle>> queues = route.toList();
        channel.session.shard.taps.show(Trace.Event.PUBLISH, channel.session.identity, message, queues);
        if (isOn(channel)) {
            FieldValue names = FieldValue.of(
                    queues.stream().map(queue -> FieldValue.of(queue.name())).toList());
            trace(channel, "publish." + message.exchange(), message, "routed_queues", names);
        }
    }

    static void delivered(Channel channel, Message message, DeclaredQueue<?> queue, boolean redelivered) {
        Trace.Event event = redelivered ? Trace.Event.REDELIVER : Trace.Event.DELIVER;
        channel.session.shard.taps.show(event, channel.session.identity, message, List.of(queue));
        // Tracing the delivery of a trace would never end.
        if (isOn(channel) && !message.exchange().equals(TRACE)) {
            trace(channel, "deliver." + queue.name(), message, "redelivered", FieldValue.of(redelivered ? 1 : 0));
        }
    }

    private static boolean isOn(Channel channel) {
        return channel.session.shard.directory.definition().tracing();
    }

    private static void trace(Channel channel, String key, Message message, String name, FieldValue value) {
        Announcer announcer = channel.session.shard.announcer;
        try {
            announcer.announce(
                    Exchange.TRACE, key, () -> headers(channel, message).with(name, value), message::body);
        } catch (BrokerException nestedTooDeep) {
            trace(channel, key, message.without(Property.HEADERS), name, value);
        }
    }

    private static FieldTable headers(Channel channel, Message message) {
        var connection = channel.session.identity;
        List<FieldValue> keys = Stream.concat(Stream.of(message.routingKey()), RoutingKeys.extra(message).stream())
                .map(FieldValue::of)
                .toList();
        return Events.table(
                "exchange_name", message.exchange(),
                "routing_keys", FieldValue.of(keys),
                "properties", FieldValue.of(PropertyTable.of(message)),
                "node", connection.node(),
                "vhost", connection.vhost(),
                "connection", connection.name(),
                "channel", channel.number,
                "user", connection.user());
    }
}
