package quarry.broker;

import io.vertx.core.Future;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import quarry.broker.loop.Loop;
import quarry.broker.loop.Loops;
import quarry.broker.memory.Capacity;
import quarry.broker.memory.ClientMemory;
import quarry.broker.memory.HeapShares;
import quarry.broker.memory.Lobby;
import quarry.broker.memory.SpareBuffers;
import quarry.broker.report.History;
import quarry.broker.report.NodeReport;
import quarry.message.BrokerException;
import quarry.message.ReplyCode;
import quarry.meter.SteadyClock;
import quarry.plugin.host.Plugins;
import quarry.store.Store;
import quarry.topology.Change;
import quarry.topology.Change.Effect;
import quarry.topology.Schema;

/** What all vhosts of this broker share. */
public final class Node {
    /** Who makes the changes that nobody asked for, such as the deletion of an expired queue. */
    public static final String INTERNAL_USER = "quarry";

    public final String name;
    public final Loops loops;
    public final Store store;
    final Plugins plugins;
    public final VirtualHosts vhosts = new VirtualHosts(this);
    final Events events = new Events(this);
    public final Census census = new Census(this);
    final HeapShares heap = HeapShares.ofThisProcess();
    final ClientMemory clientMemory = new ClientMemory(heap.forClients());
    final SpareBuffers spareBuffers = new SpareBuffers(heap.forSpareBuffers());
    final Lobby lobby = new Lobby(heap.forStrangers());
    public final Capacity capacity =
            new Capacity(heap.forObjects(), () -> schema().catalog().memoryBytes());
    final List<NodeReport.Port> ports = new CopyOnWriteArrayList<>();
    public final Definitions definitions;
    final Departures departures;
    final long retainedMemoryBytes;
    public final Alarms alarms;
    final Arrangement arrangement;

    private final long startedAtMillis = SteadyClock.millis();
    private final List<MemoryBudget> budgets;
    private final List<Sessions> sessions;
    private final List<Meters> meters;

    Node(String name, Loops loops, Store store, BrokerSettings settings, Function<Node, Arrangement> arranger) {
        List<Loop> all = loops.all();
        this.name = name;
        this.loops = loops;
        this.store = store;
        this.plugins = settings.plugins();
        this.budgets = all.stream()
                .map(loop -> new MemoryBudget(
                        settings.messageMemoryBytes() / all.size(), heap.forUnacknowledged() / all.size()))
                .toList();
        this.sessions =
                all.stream().map(loop -> new Sessions(loop, all.size(), heap)).toList();
        this.meters = all.stream().map(Meters::new).toList();
        this.alarms = new Alarms(sessions, events);
        this.definitions = new Definitions(this);
        this.departures = new Departures(this);
        this.retainedMemoryBytes = settings.retainedMemoryBytes();
        this.arrangement = arranger.apply(this);
        all.forEach(loop -> loop.execute(metersOf(loop)::start));
    }

    public Schema<QueueHandle> schema() {
        return definitions.schema();
    }

    MemoryBudget budgetOf(Loop loop) {
        return budgets.get(loop.index());
    }

    Meters metersOf(Loop loop) {
        return meters.get(loop.index());
    }

    Sessions sessionsOf(Loop loop) {
        return sessions.get(loop.index());
    }

    /** For any thread. */
    public Future<Effect> change(Change change, String actor) {
        Loop loop = loops.currentOrFirst();
        return loop.call(() -> change(loop, change, actor));
    }

    /** Throws a {@code BrokerException} if a plugin refuses the change. */
    Future<Effect> change(Loop from, Change change, String actor) {
        schema().consultPlugins(change);
        return arrangement.change(from, change, actor);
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

    public Future<Void> evictAll(Stream<VirtualHost> from, String reason) {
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
