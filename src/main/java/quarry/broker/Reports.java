package quarry.broker;

import io.vertx.core.Future;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import quarry.broker.Survey.Findings;
import quarry.broker.Survey.Subject;
import quarry.broker.report.ChannelReport;
import quarry.broker.report.ConnectionReport;
import quarry.broker.report.ConsumerReport;
import quarry.broker.report.History;
import quarry.broker.report.NodeReport;
import quarry.broker.report.QueueReport;
import quarry.message.ShortString;
import quarry.topology.DeclaredQueue;
import quarry.topology.Directory;
import quarry.topology.Exchange;

/**
 * What is going on, on all nodes, for any thread. Results complete on some event loop, in no particular order. A vhost or
 * a name that is null stands for all, and one that does not exist gives nothing.
 */
public final class Reports {
    /** There is no report while no node runs the queue. */
    public record OfQueue(DeclaredQueue<?> queue, @Nullable QueueReport report) {}

    public record OfExchange(Exchange<?> exchange, History history) {}

    private final Node node;

    Reports(Node node) {
        this.node = node;
    }

    /** The nodes that answer. The sum of their histories is the whole broker's. */
    public Future<List<NodeReport>> nodes() {
        return ask(new Survey(Subject.NODES, null, null)).map(Findings::nodes);
    }

    /** By name. */
    public Future<Map<String, History>> vhosts(@Nullable String vhost) {
        return ask(new Survey(Subject.VHOSTS, vhost, null)).map(found -> sumBy(found, Survey.Counted::vhost));
    }

    public Future<List<OfExchange>> exchanges(@Nullable String vhost, @Nullable String name) {
        return ask(new Survey(Subject.EXCHANGES, vhost, name)).map(found -> {
            Map<List<String>, History> histories = sumBy(found, counted -> List.of(counted.vhost(), counted.name()));
            return directories(vhost)
                    .flatMap(one -> name == null
                            ? one.exchanges().stream()
                            : Stream.ofNullable(one.findExchange(ShortString.of(name))))
                    .map(exchange -> new OfExchange(
                            exchange, histories.getOrDefault(List.of(exchange.vhost(), exchange.name()), History.NONE)))
                    .toList();
        });
    }

    private static <K> Map<K, History> sumBy(Findings found, Function<Survey.Counted, K> key) {
        Map<K, List<History>> parts = new HashMap<>();
        found.counted()
                .forEach(one -> parts.computeIfAbsent(key.apply(one), unused -> new ArrayList<>())
                        .add(one.history()));
        return parts.entrySet().stream()
                .collect(Collectors.toMap(Map.Entry::getKey, entry -> History.sum(entry.getValue())));
    }

    public Future<List<OfQueue>> queues(@Nullable String vhost, @Nullable String name) {
        List<DeclaredQueue<QueueHandle>> declared = directories(vhost)
                .flatMap(one -> name == null
                        ? one.queues().stream()
                        : Stream.ofNullable(one.findQueue(name)).filter(DeclaredQueue::isListed))
                .toList();
        return ask(new Survey(Subject.QUEUES, vhost, name)).map(found -> {
            Long2ObjectMap<QueueReport> byId =
                    new Long2ObjectOpenHashMap<>(found.queues().size());
            found.queues().forEach(report -> byId.put(report.id(), report));
            return declared.stream()
                    .map(queue -> new OfQueue(queue, byId.get(queue.identity().id())))
                    .toList();
        });
    }

    public Future<List<ConnectionReport>> connections(@Nullable String vhost, @Nullable String name) {
        return ask(new Survey(Subject.CONNECTIONS, vhost, name)).map(Findings::connections);
    }

    public Future<List<ChannelReport>> channels(@Nullable String vhost, @Nullable String connection) {
        return ask(new Survey(Subject.CHANNELS, vhost, connection)).map(Findings::channels);
    }

    public Future<List<ConsumerReport>> consumers(@Nullable String vhost) {
        return ask(new Survey(Subject.CONSUMERS, vhost, null)).map(found -> {
            LongSet active = new LongOpenHashSet();
            found.queues().forEach(queue -> active.add(queue.singleActiveConsumer()));
            return found.consumers().stream()
                    .map(consumer ->
                            takesTurns(consumer) && !active.contains(consumer.id()) ? consumer.waiting() : consumer)
                    .toList();
        });
    }

    private boolean takesTurns(ConsumerReport consumer) {
        return directories(consumer.connection().vhost())
                .flatMap(vhost -> Stream.ofNullable(vhost.findQueue(consumer.queue())))
                .anyMatch(queue -> queue.settings().singleActiveConsumer());
    }

    private Stream<Directory<QueueHandle>> directories(@Nullable String vhost) {
        return node.vhosts.select(vhost).map(one -> one.directory);
    }

    private Future<Findings> ask(Survey survey) {
        return node.arrangement.survey(survey);
    }
}
