package quarry.broker;

import java.util.List;
import java.util.stream.Stream;
import quarry.broker.report.ConnectionReport;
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
record Firehose(Shard shard, ConnectionReport.Identity connection, int channel) {
    private static final ShortString TRACE = ShortString.of(Exchange.TRACE);

    static Firehose of(Channel channel) {
        return new Firehose(channel.session.shard, channel.session.identity, channel.number);
    }

    void published(Message message, List<DeclaredQueue<QueueHandle>> queues) {
        shard.taps.show(Trace.Event.PUBLISH, connection, message, queues);
        if (isOn()) {
            FieldValue names = FieldValue.of(
                    queues.stream().map(queue -> FieldValue.of(queue.name())).toList());
            trace("publish." + message.exchange(), message, "routed_queues", names);
        }
    }

    void delivered(Message message, DeclaredQueue<?> queue, boolean redelivered) {
        Trace.Event event = redelivered ? Trace.Event.REDELIVER : Trace.Event.DELIVER;
        shard.taps.show(event, connection, message, List.of(queue));
        // Tracing the delivery of a trace would never end.
        if (isOn() && !message.exchange().equals(TRACE)) {
            trace("deliver." + queue.name(), message, "redelivered", FieldValue.of(redelivered ? 1 : 0));
        }
    }

    private boolean isOn() {
        return shard.directory.definition().tracing();
    }

    private void trace(String key, Message message, String name, FieldValue value) {
        Announcer announcer = shard.announcer;
        try {
            announcer.announce(Exchange.TRACE, key, () -> headers(message).with(name, value), message::body);
        } catch (BrokerException nestedTooDeep) {
            trace(key, message.without(Property.HEADERS), name, value);
        }
    }

    private FieldTable headers(Message message) {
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
                "channel", channel,
                "user", connection.user());
    }
}
