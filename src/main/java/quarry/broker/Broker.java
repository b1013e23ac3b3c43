package quarry.broker;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.net.InetAddress;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import quarry.broker.loop.Loops;
import quarry.broker.memory.ClientMemory;
import quarry.broker.memory.Lobby;
import quarry.broker.memory.SpareBuffers;
import quarry.broker.report.ClientInfo;
import quarry.broker.report.ConnectionReport;
import quarry.broker.report.Metric;
import quarry.broker.report.NodeReport;
import quarry.broker.report.Reading;
import quarry.message.BrokerException;
import quarry.message.ReplyCode;
import quarry.store.Store;
import quarry.topology.Change;
import quarry.topology.Change.Effect;
import quarry.topology.Schema;
import quarry.topology.User;

/** One broker. Protocols log their clients in here and open a {@link Session} for each. */
public final class Broker {
    private final Node node;
    private final Logins logins;
    private final Reports reports;

    private Broker(Node node) {
        this.node = node;
        this.logins = new Logins(node);
        this.reports = new Reports(node);
    }

    /** Completes when the broker is ready for sessions. No message is read for that, however many there are. */
    public static Future<Broker> start(Vertx vertx, Store store, BrokerSettings settings) {
        return start(vertx, store, settings, Alone::new);
    }

    public static Future<Broker> start(
            Vertx vertx, Store store, BrokerSettings settings, Function<Node, Arrangement> arranger) {
        Node node = new Node(settings.nodeName(), new Loops(vertx), store, settings, arranger);
        String name = settings.defaultUser();
        User user = name == null
                ? null
                : User.withPassword(name, settings.defaultPassword(), List.of(User.Role.ADMINISTRATOR.tag()));
        return node.arrangement
                .start(new Change.SetUp(Schema.DEFAULT_VHOST, user))
                .onSuccess(started -> node.departures.start())
                .map(started -> new Broker(node));
    }

    public Arrangement arrangement() {
        return node.arrangement;
    }

    /** Why the node takes no new clients, if it does not. */
    public Optional<String> refusal() {
        return Optional.ofNullable(node.arrangement.refusal());
    }

    public String nodeName() {
        return node.name;
    }

    public Loops loops() {
        return node.loops;
    }

    public ClientMemory clientMemory() {
        return node.clientMemory;
    }

    public SpareBuffers spareBuffers() {
        return node.spareBuffers;
    }

    public Lobby lobby() {
        return node.lobby;
    }

    public Alarms alarms() {
        return node.alarms;
    }

    public Reports reports() {
        return reports;
    }

    /** The definitions, for any thread to read. Ask for it anew for each request. */
    public Schema<?> schema() {
        return node.schema();
    }

    /** Adds a port to those that the node reports. */
    public void listensOn(NodeReport.Port port) {
        node.ports.add(port);
    }

    /**
     * For any thread. On an event loop, the result completes there. A failure is logged, and its reason is not for the
     * client, which is told no more than that its login was refused.
     */
    public Future<User> authenticate(String name, byte[] password, InetAddress peer) {
        return logins.logIn(name, password, peer);
    }

    /** Like {@link #authenticate}, for a name that a certificate has proved. */
    public Future<User> identify(String name, InetAddress peer) {
        return logins.identify(name, peer);
    }

    /** Opens a session on the calling loop, which it then belongs to. A refusal is {@code NOT_ALLOWED}. */
    public Session openSession(User user, String vhost, ClientInfo client, Session.Listener listener) {
        refusal().ifPresent(reason -> {
            throw new BrokerException(ReplyCode.CONNECTION_FORCED, reason);
        });
        return new Session(shardHere(vhost), user, client, listener);
    }

    /** Like {@link #openSession}, for a request of the HTTP API. It is neither listed nor limited as a connection. */
    public Session openErrand(User user, String vhost, Session.Listener listener) {
        return new Session(shardHere(vhost), user, null, listener);
    }

    private Shard shardHere(String name) {
        VirtualHost vhost = node.vhosts.find(name);
        if (vhost == null) {
            throw new BrokerException(ReplyCode.NOT_ALLOWED, "vhost " + name + " not found");
        }
        return vhost.shardOn(node.loops.current());
    }

    /**
     * For any thread, and with no check of the actor's rights. Completes, on the calling loop if there is one, when the
     * change is synced and in force on open connections.
     */
    public Future<Effect> change(Change change, String actor) {
        return node.change(change, actor);
    }

    /** For any thread. Closes the connection of that name, or all of that user, and gives those that it found. */
    public Future<List<ConnectionReport>> closeConnections(
            @Nullable String name, @Nullable String user, String reason) {
        return node.arrangement
                .survey(new Survey(Survey.Subject.CONNECTIONS, null, name, user, reason, null))
                .map(Survey.Findings::connections);
    }

    /** For any thread. Completes on some event loop. */
    public Future<Reading> read() {
        return Meters.readAll(node);
    }

    /** This node's. For any thread. */
    public long total(Metric metric) {
        return node.loops.all().stream()
                .mapToLong(loop -> node.metersOf(loop).counters.get(metric))
                .sum();
    }

    /** The first step of a shutdown, before clients are disconnected: queues move to other nodes, or stop delivering. */
    public Future<Void> halt() {
        node.departures.stop();
        return node.arrangement.halt();
    }

    /** Completes when the store has been given everything. The sessions should be closed first. */
    public Future<Void> stop() {
        node.departures.stop();
        return node.arrangement.stop();
    }
}
