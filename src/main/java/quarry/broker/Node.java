package quarry.broker;

import io.vertx.core.Future;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;
import quarry.broker.report.History;
import quarry.broker.report.NodeReport;
import quarry.message.BrokerException;
import quarry.message.ReplyCode;
import quarry.store.Store;
import quarry.topology.Schema;

/** What all vhosts of this broker share. */
final class Node {
    /** Who makes the changes that nobody asked for, such as the deletion of an expired queue. */
    static final String INTERNAL_USER = "quarry";

    final String name = "quarry@localhost";
    final Loops loops;
    final Store store;
    final VirtualHosts vhosts = new VirtualHosts(this);
    final Events events = new Events(this);
    final Census census = new Census(this);
    final UnfinishedBytes unfinishedBytes = new UnfinishedBytes();
    final List<NodeReport.Port> ports = new CopyOnWriteArrayList<>();
    final Definitions definitions;
    final TransactionLog transactions;
    final Alarms alarms;

    private final long startedAtMillis = System.currentTimeMillis();
    private final List<Committer> committers;
    private final List<Sessions> sessions;

    Node(Loops loops, Store store, BrokerSettings settings) {
        List<Loop> all = loops.all();
        this.loops = loops;
        this.store = store;
        this.transactions = new TransactionLog(store);
        this.committers = all.stream()
                .map(loop -> new Committer(loop, store, settings.messageMemoryBytes() / all.size()))
                .toList();
        this.sessions = all.stream().map(loop -> new Sessions(loop, all.size())).toList();
        this.alarms = new Alarms(sessions, events);
        this.definitions = new Definitions(this);
        all.forEach(loop -> loop.execute(() -> new Sampler(loop, loop.counters::sample)));
    }

    Schema<QueueHandle> schema() {
        return definitions.schema;
    }

    Committer committerOf(Loop loop) {
        return committers.get(loop.index());
    }

    Sessions sessionsOf(Loop loop) {
        return sessions.get(loop.index());
    }

    Future<Survey.Findings> survey(Survey survey) {
        return survey.askHere(this);
    }

    NodeReport report(History history) {
        return new NodeReport(
                name,
                startedAtMillis,
                loops.all().size(),
                alarms.levelOf(Alarms.Resource.MEMORY),
                alarms.levelOf(Alarms.Resource.DISK),
                List.copyOf(ports),
                history);
    }

    /** Completes when every session goes by the users and permissions as they are now. */
    Future<Void> reviewAccess() {
        return forEachSession(vhosts.select(null), Session::reviewAccess);
    }

    Future<Void> evictAll(Stream<VirtualHost> from, String reason) {
        return forEachSession(from, session -> session.evict(new BrokerException(ReplyCode.CONNECTION_FORCED, reason)));
    }

    private Future<Void> forEachSession(Stream<VirtualHost> among, Consumer<Session> action) {
        List<VirtualHost> selected = among.toList();
        return loops.onEach(loop -> {
            selected.forEach(vhost -> List.copyOf(vhost.shardOn(loop).sessions).forEach(action));
            return Future.succeededFuture();
        });
    }
}
