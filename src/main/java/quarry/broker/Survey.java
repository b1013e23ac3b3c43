package quarry.broker;

import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import quarry.broker.report.ChannelReport;
import quarry.broker.report.ConnectionReport;
import quarry.broker.report.ConsumerReport;
import quarry.broker.report.History;
import quarry.broker.report.NodeReport;
import quarry.broker.report.QueueReport;
import quarry.broker.report.Trace;
import quarry.message.BrokerException;
import quarry.message.ReplyCode;
import quarry.message.ShortString;
import quarry.topology.DeclaredQueue;

/**
 * A question to every loop of every node. Each answers for what it runs, so the answers are current and need no lock.
 *
 * @param vhost only this one, if it is given
 * @param name only the queue, exchange or connection of this name, if it is given
 * @param closeReason if it is given, the connections that are found are closed
 * @param trace the one that the subject {@code TRACE} is about
 */
public record Survey(
        Subject subject,
        @Nullable String vhost,
        @Nullable String name,
        @Nullable String user,
        @Nullable String closeReason,
        @Nullable Trace trace) {
    enum Subject {
        NODES,
        VHOSTS,
        EXCHANGES,
        QUEUES,
        CONNECTIONS,
        CHANNELS,
        CONSUMERS,
        TRACE
    }

    /** The counts of a vhost, whose name is then empty, or of an exchange. */
    record Counted(String vhost, String name, History history) {}

    public record Findings(
            List<NodeReport> nodes,
            List<Counted> counted,
            List<QueueReport> queues,
            List<ConnectionReport> connections,
            List<ChannelReport> channels,
            List<ConsumerReport> consumers,
            List<Trace.Catch> catches) {
        public static Findings none() {
            return new Findings(
                    new ArrayList<>(),
                    new ArrayList<>(),
                    new ArrayList<>(),
                    new ArrayList<>(),
                    new ArrayList<>(),
                    new ArrayList<>(),
                    new ArrayList<>());
        }

        public static Findings merge(List<Findings> parts) {
            Findings all = none();
            for (Findings part : parts) {
                all.nodes.addAll(part.nodes);
                all.counted.addAll(part.counted);
                all.queues.addAll(part.queues);
                all.connections.addAll(part.connections);
                all.channels.addAll(part.channels);
                all.consumers.addAll(part.consumers);
                all.catches.addAll(part.catches);
            }
            return all;
        }
    }

    Survey(Subject subject, @Nullable String vhost, @Nullable String name) {
        this(subject, vhost, name, null, null, null);
    }

    /** For any thread. */
    public Future<Findings> askHere(Node node) {
        if (subject == Subject.NODES) {
            return node.loops
                    .collect(loop -> node.metersOf(loop).counters.history(loop.nowMillis()))
                    .map(histories -> {
                        Findings found = Findings.none();
                        found.nodes.add(node.report(History.sum(histories)));
                        return found;
                    });
        }
        return node.loops
                .collect(loop -> {
                    Findings found = Findings.none();
                    node.vhosts.select(vhost).forEach(one -> look(one.shardOn(loop), found));
                    return found;
                })
                .map(Findings::merge);
    }

    private void look(Shard shard, Findings found) {
        long now = shard.loop.nowMillis();
        switch (subject) {
            case NODES, VHOSTS -> found.counted.add(new Counted(shard.vhost(), "", shard.counters.history(now)));
            case EXCHANGES ->
                shard.exchanges.forEach((exchange, counters) -> {
                    if (isNamed(exchange.name())
                            && shard.directory.findExchange(ShortString.of(exchange.name())) == exchange) {
                        found.counted.add(new Counted(shard.vhost(), exchange.name(), counters.history(now)));
                    }
                });
            case QUEUES -> queuesOf(shard).forEach(queue -> found.queues.add(queue.report()));
            case CONNECTIONS ->
                sessionsOf(shard).forEach(session -> {
                    found.connections.add(session.report());
                    if (closeReason != null) {
                        session.evict(new BrokerException(ReplyCode.CONNECTION_FORCED, closeReason));
                    }
                });
            case CHANNELS -> channelsOf(shard).forEach(channel -> found.channels.add(channel.report()));
            case TRACE -> found.catches.add(shard.taps.collect(Objects.requireNonNull(trace)));
            case CONSUMERS -> {
                channelsOf(shard).forEach(channel -> channel.receiver().reportTo(found.consumers));
                shard.queues.values().stream()
                        .filter(queue -> queue.declared().settings().singleActiveConsumer())
                        .forEach(queue -> found.queues.add(queue.report()));
            }
        }
    }

    private boolean isNamed(String candidate) {
        return name == null || name.equals(candidate);
    }

    private Stream<QueueHost> queuesOf(Shard shard) {
        if (name == null) {
            return shard.queues.values().stream();
        }
        DeclaredQueue<?> queue = shard.directory.findQueue(name);
        return Stream.ofNullable(
                queue == null ? null : shard.queues.get(queue.identity().id()));
    }

    private List<Session> sessionsOf(Shard shard) {
        return shard.sessions.stream()
                .filter(session -> session.isConnection() && isNamed(session.identity.name()))
                .filter(session -> user == null || user.equals(session.identity.user()))
                .toList();
    }

    private Stream<Channel> channelsOf(Shard shard) {
        return sessionsOf(shard).stream().flatMap(session -> session.channels().stream());
    }
}
