package quarry.broker;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import quarry.broker.report.Metric;
import quarry.message.BrokerException;
import quarry.message.FieldTable;
import quarry.message.Message;
import quarry.message.ShortString;
import quarry.queue.Publication;
import quarry.topology.DeclaredQueue;
import quarry.topology.Exchange;
import quarry.topology.Routing;

/** Publishes what the broker itself has to say in one shard: traces and events. Nobody waits for them. */
final class Announcer {
    /** Announcements cannot hold back what they tell of, so beyond this much that their queues have not taken, they are dropped. */
    private static final long MAX_BYTES_UNDER_WAY = 32 * 1024 * 1024;

    private final Shard shard;
    private final Routing<QueueHandle> routing;
    private final Map<DeclaredQueue<QueueHandle>, Publication> gathered = new LinkedHashMap<>(0);
    private long bytesUnderWay;

    Announcer(Shard shard) {
        this.shard = shard;
        this.routing = new Routing<>(shard.directory);
    }

    /** The message is made only if its key leads somewhere. */
    void announce(String exchangeName, String key, Supplier<FieldTable> headers, Supplier<byte[]> body) {
        Exchange<QueueHandle> exchange = shard.directory.findExchange(ShortString.of(exchangeName));
        if (exchange == null || !exchange.hasBindings()) {
            return;
        }
        Message message = Message.of(
                        ShortString.of(exchangeName), ShortString.abbreviating(key), body.get(), shard.loop.nowMillis())
                .withHeaders(headers.get());
        for (DeclaredQueue<QueueHandle> queue : route(exchange, message)) {
            if (bytesUnderWay > MAX_BYTES_UNDER_WAY) {
                shard.counters.add(Metric.ANNOUNCEMENTS_DROPPED, 1);
                continue;
            }
            if (gathered.isEmpty()) {
                shard.loop.later(this::send);
            }
            gathered.computeIfAbsent(queue, unused -> new Publication(Publication.Origin.CLIENT))
                    .add(message);
            bytesUnderWay += message.memoryBytes();
        }
    }

    private List<DeclaredQueue<QueueHandle>> route(Exchange<QueueHandle> exchange, Message message) {
        try {
            return routing.route(exchange, message, List.of());
        } catch (BrokerException pluginFailure) {
            shard.counters.add(Metric.ANNOUNCEMENTS_DROPPED, 1);
            return List.of();
        }
    }

    private void send() {
        gathered.forEach((queue, publication) -> queue.handle().publish(shard.loop, publication, new Sender() {
            @Override
            public long id() {
                return 0;
            }

            @Override
            public void safe() {}

            @Override
            public void credited() {
                bytesUnderWay -= publication.memoryBytes();
            }
        }));
        gathered.clear();
    }
}
