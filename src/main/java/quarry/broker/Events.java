package quarry.broker;

import java.util.ArrayList;
import java.util.List;
import quarry.broker.loop.Loop;
import quarry.message.FieldTable;
import quarry.message.FieldValue;
import quarry.message.ShortString;
import quarry.topology.Exchange;
import quarry.topology.Schema;

/** Tells what happens in the broker on {@code amq.rabbitmq.event}, with the keys of RabbitMQ's event exchange. */
final class Events {
    private static final ShortString EXCHANGE = ShortString.of(Exchange.EVENTS);
    private static final byte[] NO_BODY = {};

    private final Node node;

    Events(Node node) {
        this.node = node;
    }

    /** For any thread. */
    boolean areWanted() {
        VirtualHost vhost = node.vhosts.find(Schema.DEFAULT_VHOST);
        // While the vhost is being deleted, its exchanges go first.
        Exchange<?> exchange = vhost == null ? null : vhost.directory.findExchange(EXCHANGE);
        return exchange != null && exchange.hasBindings();
    }

    /** For any thread. The details are names and values in turn. */
    void announce(String event, Object... details) {
        VirtualHost vhost = node.vhosts.find(Schema.DEFAULT_VHOST);
        if (vhost != null && areWanted()) {
            // One loop for all of them keeps their order.
            Loop loop = node.loops.all().get(0);
            FieldTable headers = table(details)
                    .withAll(table("node", node.name, "timestamp_in_ms", System.currentTimeMillis())
                            .entries());
            loop.execute(
                    () -> vhost.shardOn(loop).announcer.announce(Exchange.EVENTS, event, () -> headers, () -> NO_BODY));
        }
    }

    static FieldTable table(Object... namesAndValues) {
        List<FieldTable.Entry> entries = new ArrayList<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            entries.add(
                    new FieldTable.Entry(ShortString.of((String) namesAndValues[i]), valueOf(namesAndValues[i + 1])));
        }
        return FieldTable.of(entries);
    }

    private static FieldValue valueOf(Object value) {
        if (value instanceof FieldValue field) {
            return field;
        }
        if (value instanceof Boolean flag) {
            return FieldValue.of(flag.booleanValue());
        }
        if (value instanceof Number number) {
            return FieldValue.of(number.longValue());
        }
        return value instanceof List<?> list
                ? FieldValue.of(list.stream().map(Events::valueOf).toList())
                : FieldValue.of(value.toString());
    }
}
