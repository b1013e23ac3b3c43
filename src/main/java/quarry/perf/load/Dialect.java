package quarry.perf.load;

import java.util.List;
import quarry.message.ByteWriter;
import quarry.perf.client.EventLoop;

/** Makes the producers and consumers of one protocol. Queues are declared and counted over AMQP, but for MQTT's. */
interface Dialect {
    /** Writes the messages of one lane. */
    interface Template {
        void write(ByteWriter out, long sequence, long plannedNanos);
    }

    /** A consumer. It checks each delivery, and acknowledges every so many. */
    interface Subscriber {
        /** Does not wait for the answer, because a backlog starts to flow at once. */
        void subscribe(int prefetch);

        void awaitSubscription();

        /** Acknowledges all deliveries so far. */
        void acknowledge();

        /** Ends the subscription, where the protocol needs that before a queue is deleted. */
        default void unsubscribe() {}

        /** Asks for one message, where the protocol can. */
        default void poll() {}
    }

    static Dialect of(Scenario scenario, EventLoop loop, Topology topology, Bodies bodies) {
        return switch (scenario.protocol) {
            case AMQP -> new AmqpDialect(scenario, loop, topology, bodies);
            case MQTT -> new MqttDialect(scenario, loop, topology, bodies);
            case STOMP -> new StompDialect(scenario, loop, topology, bodies);
        };
    }

    Producer producer(List<Lane> lanes);

    Subscriber subscriber(int queue, DeliveryCheck.Reader check);
}
