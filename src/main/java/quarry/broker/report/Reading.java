package quarry.broker.report;

import java.util.List;
import java.util.Map;
import quarry.meter.Histogram;
import quarry.topology.DeclaredQueue;

/**
 * This node's own share of what the broker does, for its metrics. The readings of all nodes add up to the cluster's.
 *
 * @param protocols by the names that RabbitMQ's metrics have for them, such as {@code amqp091}
 * @param queues those that this node runs
 * @param loopLag how long work has waited for an event loop
 */
public record Reading(NodeReport node, Map<String, OfProtocol> protocols, List<OfQueue> queues, Histogram loopLag) {
    /** The counts include those of channels that have closed. */
    public record OfProtocol(History.Sample counts, Histogram messageSizes, Clients clients) {
        public OfProtocol plus(OfProtocol other) {
            return new OfProtocol(
                    History.Sample.sum(0, List.of(counts, other.counts)),
                    messageSizes.plus(other.messageSizes),
                    clients.plus(other.clients));
        }
    }

    /**
     * What is open now.
     *
     * @param publishers the channels that have published
     * @param unconfirmed the messages that wait for their confirm
     */
    public record Clients(long connections, long publishers, long consumers, long unconfirmed) {
        public static final Clients NONE = new Clients(0, 0, 0, 0);

        public Clients plus(Clients other) {
            return new Clients(
                    connections + other.connections,
                    publishers + other.publishers,
                    consumers + other.consumers,
                    unconfirmed + other.unconfirmed);
        }
    }

    public record OfQueue(DeclaredQueue<?> queue, QueueReport report) {}
}
