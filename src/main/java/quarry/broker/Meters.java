package quarry.broker;

import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import quarry.broker.loop.Loop;
import quarry.broker.report.ClientInfo;
import quarry.broker.report.History;
import quarry.broker.report.Metric;
import quarry.broker.report.Reading;
import quarry.broker.report.Reading.Clients;
import quarry.meter.Histogram;

/** What one loop counts and measures, and how it takes its part of a {@link Reading}. */
final class Meters {
    /** Often enough to notice a stall of a second, and too seldom to cost an idle node anything. */
    private static final long LAG_PROBE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    /** The traffic of one protocol's clients. It outlives them and their vhosts. */
    static final class OfProtocol {
        final Counters counters = new Counters(null, Counters.Retention.RATE);
        final Histogram messageSizes = Histogram.ofBytes();
    }

    final Counters counters = new Counters(null, Counters.Retention.LONG);

    private final Loop loop;
    private final Map<String, OfProtocol> protocols = new HashMap<>();
    private final Histogram lag = Histogram.ofNanos();

    Meters(Loop loop) {
        this.loop = loop;
    }

    /** Without a client, it is the HTTP API. As in RabbitMQ, "Web MQTT 3-1-1" counts as {@code mqtt311}. */
    OfProtocol protocolOf(@Nullable ClientInfo client) {
        String name = client == null
                ? "http"
                : client.protocol().toLowerCase(Locale.ROOT).replaceAll("^web |\\W", "");
        return protocols.computeIfAbsent(name, unused -> new OfProtocol());
    }

    /** For the loop's own thread. */
    void start() {
        new Sampler(loop, counters::sample);
        probeLag();
    }

    /** Goes on until the loop stops. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private void probeLag() {
        long dueNanos = System.nanoTime() + LAG_PROBE_NANOS;
        loop.schedule(LAG_PROBE_NANOS, TimeUnit.NANOSECONDS, () -> {
            lag.record(System.nanoTime() - dueNanos);
            probeLag();
        });
    }

    /** For any thread. It asks no other node. */
    static Future<Reading> readAll(Node node) {
        return node.loops.collect(loop -> node.metersOf(loop).read(node)).map(parts -> {
            Map<String, Reading.OfProtocol> protocols = new HashMap<>();
            parts.forEach(part ->
                    part.protocols().forEach((name, one) -> protocols.merge(name, one, Reading.OfProtocol::plus)));
            return new Reading(
                    node.report(History.sum(
                            parts.stream().map(part -> part.node().history()).toList())),
                    protocols,
                    parts.stream().flatMap(part -> part.queues().stream()).toList(),
                    parts.stream().map(Reading::loopLag).reduce(Histogram::plus).orElseThrow());
        });
    }

    private Reading read(Node node) {
        Map<OfProtocol, Clients> clients = new HashMap<>();
        List<Reading.OfQueue> queues = new ArrayList<>();
        node.vhosts.select(null).map(vhost -> vhost.shardOn(loop)).forEach(shard -> {
            shard.sessions.forEach(session -> clients.merge(session.protocol, clientsOf(session), Clients::plus));
            shard.queues.values().forEach(queue -> queues.add(new Reading.OfQueue(queue.declared(), queue.report())));
        });
        Map<String, Reading.OfProtocol> byName = new HashMap<>();
        protocols.forEach((name, one) -> byName.put(
                name,
                new Reading.OfProtocol(
                        one.counters.current(), one.messageSizes.copy(), clients.getOrDefault(one, Clients.NONE))));
        History totals = new History(History.NONE.samples(), counters.current().at(loop.nowMillis()));
        return new Reading(node.report(totals), byName, queues, lag.copy());
    }

    private static Clients clientsOf(Session session) {
        Clients all = new Clients(session.isConnection() ? 1 : 0, 0, 0, 0);
        for (Channel channel : session.channels()) {
            all = all.plus(new Clients(
                    0,
                    channel.counters.get(Metric.RECEIVED) > 0 ? 1 : 0,
                    channel.receiver().consumerCount(),
                    channel.publisher().unconfirmedCount()));
        }
        return all;
    }
}
