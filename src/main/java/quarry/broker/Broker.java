package quarry.broker;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import quarry.message.BrokerException;
import quarry.message.ReplyCode;
import quarry.store.Store;
import quarry.store.StoreException;
import quarry.store.StoreReader;
import quarry.topology.Catalog;
import quarry.topology.Policy;
import quarry.topology.User;

/** One broker. Protocols log their clients in here and open a {@link Session} for each. */
public final class Broker {
    private static final String DEFAULT_VHOST = "/";

    /** Everybody knows this user's password, so it is for this machine only. */
    private static final String LOOPBACK_USER = "guest";

    /** A dead letter needs three: to reach its target, for the target's write, and for its source's. */
    private static final int SHUTDOWN_ROUNDS = 3;

    private final Node node;
    private final Map<String, User> users = new ConcurrentHashMap<>();
    private final Map<String, VirtualHost> vhosts = new ConcurrentHashMap<>();

    private Broker(Node node) {
        this.node = node;
    }

    /** Completes when the broker is ready for sessions. No message is read for that, however many there are. */
    public static Future<Broker> start(Vertx vertx, Store store, BrokerSettings settings) {
        Broker broker = new Broker(new Node(new Loops(vertx), store, settings));
        return broker.setUp(settings)
                .compose(done -> broker.read(broker::readUsersAndVhosts))
                .compose(names -> Future.all(names.stream().map(broker::deploy).toList()))
                .compose(done -> broker.read(broker::recoverQueues))
                .compose(Function.identity())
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

    private Future<Void> setUp(BrokerSettings settings) {
        Definitions definitions = node.definitions;
        Catalog catalog = definitions.catalog;
        return read(catalog::recover).compose(used -> {
            Promise<Void> synced = Promise.promise();
            definitions.loop.execute(() -> {
                if (!used) {
                    catalog.setUp(DEFAULT_VHOST, User.withPassword(settings.defaultUser(), settings.defaultPassword()));
                }
                catalog.commit();
                definitions.whenSynced(synced::complete);
            });
            return synced.future();
        });
    }

    private List<String> readUsersAndVhosts(StoreReader reader) {
        node.definitions.catalog.readUsers(reader).forEach(user -> users.put(user.name(), user));
        return node.definitions.catalog.readVhosts(reader);
    }

    private Future<VirtualHost> deploy(String name) {
        return new VirtualHost(node, name).deploy().onSuccess(vhost -> vhosts.put(name, vhost));
    }

    private Future<Void> recoverQueues(StoreReader reader) {
        List<QueueHost> queues = new ArrayList<>();
        vhosts.values().forEach(vhost -> queues.addAll(vhost.recover(reader)));
        return node.transactions
                .replay(reader, queues, node.definitions.loop)
                .andThen(replayed -> queues.forEach(queue -> queue.loop().execute(queue::start)));
    }

    public Loops loops() {
        return node.loops;
    }

    public Alarms alarms() {
        return node.alarms;
    }

    /** The exception's reason is for the log. A client is told no more than that its login was refused. */
    public User authenticate(String name, byte[] password, InetAddress peer) {
        User user = users.get(name);
        if (user == null || !user.hasPassword(password)) {
            throw new BrokerException(ReplyCode.ACCESS_REFUSED, "user '" + name + "' - invalid credentials");
        }
        if (name.equals(LOOPBACK_USER) && !peer.isLoopbackAddress()) {
            throw new BrokerException(ReplyCode.ACCESS_REFUSED, "user '" + name + "' can only connect via localhost");
        }
        return user;
    }

    /** Opens a session on the calling loop, which it then belongs to. */
    public Session openSession(User user, String vhostName, Session.Listener listener) {
        return new Session(vhost(vhostName).verticleOn(node.loops.current()), user, listener);
    }

    /** For any thread. Completes when the policy is synced and in force. */
    public Future<Void> putPolicy(String vhostName, Policy policy) {
        VirtualHost vhost = vhost(vhostName);
        return onDefinitionsLoop(loop -> vhost.change(loop, topology -> topology.putPolicy(policy)));
    }

    /** For any thread. */
    public Future<Void> deletePolicy(String vhostName, Policy.Kind kind, String name) {
        VirtualHost vhost = vhost(vhostName);
        return onDefinitionsLoop(loop -> vhost.change(loop, topology -> topology.deletePolicy(kind, name)));
    }

    private Future<Void> onDefinitionsLoop(Function<Loop, Future<Void>> action) {
        Loop loop = node.definitions.loop;
        Promise<Void> done = Promise.promise();
        loop.execute(() -> action.apply(loop).onComplete(done));
        return done.future();
    }

    private VirtualHost vhost(String name) {
        VirtualHost vhost = vhosts.get(name);
        if (vhost == null) {
            throw new BrokerException(ReplyCode.NOT_ALLOWED, "vhost " + name + " not found");
        }
        return vhost;
    }

    /** For any thread. */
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
