package quarry.broker;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.net.InetAddress;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import quarry.broker.report.ClientInfo;
import quarry.broker.report.ConnectionReport;
import quarry.broker.report.Metric;
import quarry.broker.report.NodeReport;
import quarry.message.BrokerException;
import quarry.message.ReplyCode;
import quarry.queue.QueueCore;
import quarry.store.Batch;
import quarry.store.Store;
import quarry.store.StoreException;
import quarry.store.StoreReader;
import quarry.topology.Catalog;
import quarry.topology.Change;
import quarry.topology.Change.Effect;
import quarry.topology.Schema;
import quarry.topology.User;

/** One broker. Protocols log their clients in here and open a {@link Session} for each. */
public final class Broker {
    /** A dead letter needs three: to reach its target, for the target's write, and for its source's. */
    private static final int SHUTDOWN_ROUNDS = 3;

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
        Broker broker = new Broker(new Node(new Loops(vertx), store, settings));
        String name = settings.defaultUser();
        User user = name == null
                ? null
                : User.withPassword(name, settings.defaultPassword(), List.of(User.Role.ADMINISTRATOR.tag()));
        return broker.read(broker::recover)
                .compose(Function.identity())
                .compose(done -> broker.eraseDeletedQueues())
                .compose(done -> broker.change(new Change.DeleteTransient(), Node.INTERNAL_USER))
                .compose(done -> broker.change(new Change.SetUp(Schema.DEFAULT_VHOST, user), Node.INTERNAL_USER))
                .map(broker);
    }

    private <T> Future<T> read(Function<StoreReader, T> query) {
        Promise<T> result = Promise.promise();
        node.store.read(reader -> {
            try {
                result.complete(query.apply(reader));
            } catch (StoreException e) {
                result.fail(e);
            }
        });
        return result.future();
    }

    private Future<Void> recover(StoreReader reader) {
        List<QueueHost> queues = node.definitions.recover(reader);
        return node.transactions
                .replay(reader, queues, node.definitions.loop)
                .andThen(replayed -> queues.forEach(queue -> queue.loop().execute(queue::start)));
    }

    private Future<Effect> eraseDeletedQueues() {
        List<Catalog.Tombstone> tombstones = node.schema().catalog().tombstones();
        Batch batch = new Batch();
        tombstones.forEach(tombstone -> QueueCore.eraseUnopened(tombstone.group(), tombstone.id(), batch));
        node.store.write(batch, () -> {});
        return change(new Change.RemoveTombstones(tombstones), Node.INTERNAL_USER);
    }

    public String nodeName() {
        return node.name;
    }

    public Loops loops() {
        return node.loops;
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
        return logins.logIn(name, peer, user -> user.hasPassword(password));
    }

    /** Like {@link #authenticate}, for a name that a certificate has proved. */
    public Future<User> identify(String name, InetAddress peer) {
        return logins.logIn(name, peer, user -> true);
    }

    /** Opens a session on the calling loop, which it then belongs to. A refusal is {@code NOT_ALLOWED}. */
    public Session openSession(User user, String vhost, ClientInfo client, Session.Listener listener) {
        return new Session(shardHere(vhost), user.name(), client, listener);
    }

    /** Like {@link #openSession}, for a request of the HTTP API. It is neither listed nor limited as a connection. */
    public Session openErrand(User user, String vhost, Session.Listener listener) {
        return new Session(shardHere(vhost), user.name(), null, listener);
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
        Loop loop = node.loops.currentOrFirst();
        Promise<Effect> done = Promise.promise();
        loop.execute(() -> node.definitions.change(loop, change, actor).onComplete(done));
        return done.future();
    }

    /** For any thread. Closes the connection of that name, or all of that user, and gives those that it found. */
    public Future<List<ConnectionReport>> closeConnections(
            @Nullable String name, @Nullable String user, String reason) {
        return node.survey(new Survey(Survey.Subject.CONNECTIONS, null, name, user, reason))
                .map(Survey.Findings::connections);
    }

    /** This node's. For any thread. */
    public long total(Metric metric) {
        if (metric == Metric.ALARMS) {
            return node.alarms.count();
        }
        return node.loops.all().stream()
                .mapToLong(loop -> loop.counters.get(metric))
                .sum();
    }

    /** The first step of a shutdown, before clients are disconnected: queues stop delivering, and none deletes itself. */
    public Future<Void> halt() {
        return node.loops.onEach(loop -> {
            node.committerOf(loop).haltQueues();
            return Future.succeededFuture();
        });
    }

    /** Completes when the store has been given everything. The sessions should be closed first. */
    public Future<Void> stop() {
        Future<Void> stopped = halt();
        for (int round = 0; round < SHUTDOWN_ROUNDS; round++) {
            stopped = stopped.compose(
                    done -> node.loops.onEach(loop -> node.committerOf(loop).drain()));
        }
        return stopped;
    }
}
