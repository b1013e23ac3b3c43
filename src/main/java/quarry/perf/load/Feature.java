package quarry.perf.load;

import java.util.ArrayList;
import java.util.List;
import quarry.message.ByteReader;
import quarry.message.FieldTable;
import quarry.message.FieldValue;
import quarry.message.Property;

/** A broker feature that a scenario turns on, as the changes that it makes to declarations and messages. */
interface Feature {
    Feature NONE = new Feature() {};

    static List<Feature> of(Scenario scenario) {
        List<Feature> features = new ArrayList<>();
        if (scenario.persistent) {
            features.add(new Persistence());
        }
        if (scenario.priorities > 0) {
            features.add(new Priorities(scenario.priorities));
        }
        if (scenario.ttlMillis > 0) {
            features.add(new DeadLettering(scenario.ttlMillis));
        }
        if (scenario.delayMillis > 0) {
            features.add(new Delay(scenario.delayMillis));
        }
        if (scenario.resendEvery > 0) {
            features.add(new Deduplication());
        }
        if (scenario.replying) {
            features.add(new ReplyTo());
        }
        if (scenario.size == 0) {
            features.add(new Numbering());
        }
        if (scenario.headers > 0) {
            features.add(new RichHeaders(scenario.headers));
        }
        return features;
    }

    record Queue(String name, FieldTable arguments) {
        Queue with(String argument, FieldValue value) {
            return new Queue(name, arguments.with(argument, value));
        }
    }

    record Exchange(String name, String type, FieldTable arguments) {}

    /** Changes the queue that publishers reach. Under a new name, it is declared in front of the consumed one. */
    default Queue entrance(Queue queue) {
        return queue;
    }

    default Exchange exchange(Exchange exchange) {
        return exchange;
    }

    /** Into how many lanes, each with an order of its own, this splits a route. */
    default int variants() {
        return 1;
    }

    default void mark(Envelope envelope, int variant) {}

    record Persistence() implements Feature {
        @Override
        public void mark(Envelope envelope, int variant) {
            envelope.octet(Property.DELIVERY_MODE, 2);
        }
    }

    record Priorities(int levels) implements Feature {
        @Override
        public Queue entrance(Queue queue) {
            return queue.with("x-max-priority", FieldValue.of(levels));
        }

        @Override
        public int variants() {
            return levels;
        }

        @Override
        public void mark(Envelope envelope, int variant) {
            envelope.octet(Property.PRIORITY, variant + 1);
        }
    }

    record DeadLettering(int ttlMillis) implements Feature {
        @Override
        public Queue entrance(Queue queue) {
            return new Queue(queue.name() + "-expiring", queue.arguments())
                    .with("x-message-ttl", FieldValue.of(ttlMillis))
                    .with("x-dead-letter-exchange", FieldValue.of(""))
                    .with("x-dead-letter-routing-key", FieldValue.of(queue.name()));
        }
    }

    record Delay(long millis) implements Feature {
        @Override
        public Exchange exchange(Exchange exchange) {
            FieldTable arguments = exchange.arguments().with("x-delayed-type", FieldValue.of(exchange.type()));
            return new Exchange(exchange.name(), "x-delayed-message", arguments);
        }

        @Override
        public void mark(Envelope envelope, int variant) {
            envelope.header("x-delay", FieldValue.of(millis));
        }
    }

    record Deduplication() implements Feature {
        @Override
        public Queue entrance(Queue queue) {
            return queue.with("x-message-deduplication", FieldValue.of(true));
        }

        @Override
        public void mark(Envelope envelope, int variant) {
            envelope.text(Property.MESSAGE_ID, envelope.variable(2 * Long.BYTES, id -> id));
        }
    }

    /** A message without a body carries its id in a property. */
    record Numbering() implements Feature {
        @Override
        public void mark(Envelope envelope, int variant) {
            envelope.text(Property.CORRELATION_ID, envelope.variable(2 * Long.BYTES, id -> id));
        }

        static long idIn(ByteReader properties) {
            long id = 0;
            for (int left = HeaderFrames.seek(properties, Property.CORRELATION_ID)
                            .readOctet();
                    left > 0;
                    left--) {
                id = id << 4 | Character.digit(properties.readOctet(), 16);
            }
            return id;
        }
    }

    /** Headers of many types, and the properties that applications commonly set. */
    record RichHeaders(int count) implements Feature {
        private static final List<FieldValue> VALUES = List.of(
                FieldValue.of("00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01"),
                FieldValue.of(1_234_567_890_123L),
                FieldValue.of(true),
                FieldValue.of(0.25),
                FieldValue.timestamp(1_700_000_000),
                FieldValue.of(List.of(FieldValue.of("red"), FieldValue.of(7))),
                FieldValue.of(FieldTable.EMPTY.with("region", FieldValue.of("north"))));

        FieldTable table() {
            FieldTable table = FieldTable.EMPTY;
            for (int index = 0; index < count; index++) {
                table = table.with("header-" + KeySpace.text(index), VALUES.get(index % VALUES.size()));
            }
            return table;
        }

        @Override
        public void mark(Envelope envelope, int variant) {
            envelope.headers(table());
            envelope.text(Property.CONTENT_TYPE, "application/octet-stream");
            envelope.text(Property.TYPE, "order.created");
            envelope.text(Property.APP_ID, "perf");
        }
    }

    record ReplyTo() implements Feature {
        static final String QUEUE = "amq.rabbitmq.reply-to";

        @Override
        public void mark(Envelope envelope, int variant) {
            envelope.text(Property.REPLY_TO, QUEUE);
        }
    }
}
