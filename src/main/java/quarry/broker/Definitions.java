package quarry.broker;

import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;
import quarry.broker.loop.Loop;
import quarry.message.LogText;
import quarry.routing.ExchangeTypes;
import quarry.store.Batch;
import quarry.topology.Catalog;
import quarry.topology.Change;
import quarry.topology.Change.Effect;
import quarry.topology.DeclaredQueue;
import quarry.topology.Directory;
import quarry.topology.Exchange;
import quarry.topology.Lifecycle;
import quarry.topology.NamedClients;
import quarry.topology.Origin;
import quarry.topology.Schema;

/** Applies changes to the definitions, all on one loop, and gathers what follows from them until the caller takes it. */
public final class Definitions implements Catalog.Journal, Lifecycle<QueueHandle> {
    private static final Logger LOG = Logger.getLogger(Definitions.class);

    public final Loop loop;

    private final Node node;
    private final ExchangeTypes types;
    private final Map<Long, DeclaredQueue<QueueHandle>> queues = new ConcurrentHashMap<>();
    private volatile Schema<QueueHandle> schema;
    private volatile long nextQueueId;

    private final Batch unwritten = new Batch();
    private final List<Runnable> consequences = new ArrayList<>();
    private boolean accessChanged;
    private @Nullable String actor;

    Definitions(Node node) {
        this.node = node;
        this.loop = node.loops.all().get(0);
        this.types = new ExchangeTypes(node.plugins.exchangeTypes());
        this.schema = new Schema<>(new Catalog(this, Catalog.Keeping.DURABLE), types, this);
    }

    /** For any thread. */
    Schema<QueueHandle> schema() {
        return schema;
    }

    /** For any thread. Whether the queue has been declared here, so that it is deleted if it is not found now. */
    public boolean hasHeardOf(long queueId) {
        return queueId < nextQueueId;
    }

    /** For any thread. */
    @Nullable
    public DeclaredQueue<QueueHandle> findQueue(long id) {
        return queues.get(id);
    }

    public Collection<DeclaredQueue<QueueHandle>> queues() {
        return queues.values();
    }

    /** Reads the definitions from the store, in place of any earlier ones. No change may be applied meanwhile. */
    public Future<Void> load(Catalog.Keeping keeping) {
        return Tenure.read(node.store, reader -> {
                    schema.vhosts().forEach(this::close);
                    Map<Long, DeclaredQueue<QueueHandle>> before = Map.copyOf(queues);
                    Schema<QueueHandle> loaded = new Schema<>(new Catalog(this, keeping), types, this);
                    loaded.recover(reader);
                    before.forEach(queues::remove);
                    schema = loaded;
                    nextQueueId = loaded.catalog().nextQueueId();
                    loop.execute(node.departures::reviewSoon);
                    return loaded;
                })
                .mapEmpty();
    }

    /** Without an actor, the change is another node's, which announces it. */
    public Effect apply(Change change, Origin origin, @Nullable String byUser) {
        actor = byUser;
        Effect effect = schema.apply(change, origin);
        nextQueueId = schema.catalog().nextQueueId();
        accessChanged |= change.concernsAccess();
        return effect;
    }

    public Batch takeBatch() {
        Batch batch = new Batch();
        unwritten.drainTo(batch);
        return batch;
    }

    /** What to do, on this loop, once the changes so far are safe. Its result says that open connections go by them. */
    public Supplier<Future<Void>> takeEnforcement() {
        List<Runnable> taken = List.copyOf(consequences);
        boolean reviews = accessChanged;
        consequences.clear();
        accessChanged = false;
        return () -> {
            taken.forEach(Runnable::run);
            return reviews ? loop.resume(node.reviewAccess()) : Future.succeededFuture();
        };
    }

    @Override
    public void write(Batch batch) {
        batch.drainTo(unwritten);
    }

    @Override
    public void announce(String event, Object... details) {
        if (actor != null && node.events.areWanted()) {
            Object[] all = Stream.concat(Arrays.stream(details), Stream.of("user_who_performed_action", actor))
                    .toArray();
            consequences.add(() -> node.events.announce(event, all));
        }
    }

    @Override
    public void open(Directory<QueueHandle> vhost) {
        node.vhosts.open(vhost);
    }

    @Override
    public void close(Directory<QueueHandle> vhost) {
        node.evictAll(node.vhosts.select(vhost.name()), "vhost '" + vhost.name() + "' is down");
        node.vhosts.close(vhost.name());
    }

    @Override
    public void cannotRoute(Exchange<QueueHandle> exchange, String reason) {
        LOG.error(LogText.of(exchange + " refuses all messages: " + reason));
    }

    @Override
    public QueueHandle open(DeclaredQueue<QueueHandle> queue) {
        return node.arrangement.open(queue);
    }

    @Override
    public void opened(DeclaredQueue<QueueHandle> queue) {
        queues.put(queue.identity().id(), queue);
    }

    @Override
    public void supersede(String clientId, long session) {
        List<Loop> loops = node.loops.all();
        Loop home = loops.get((int) (session % loops.size()));
        consequences.add(() -> loop.send(home, () -> {
            Session superseded = node.sessionsOf(home).named.get(session);
            if (superseded != null) {
                superseded.evict(NamedClients.takenOver(clientId));
            }
        }));
    }

    @Override
    public void reviewDepartures() {
        consequences.add(node.departures::reviewSoon);
    }

    @Override
    public void reconfigure(DeclaredQueue<QueueHandle> queue) {
        queue.handle().reconfigure(loop);
    }

    @Override
    public void erase(DeclaredQueue<QueueHandle> queue) {
        queues.remove(queue.identity().id());
        consequences.add(() -> queue.handle().erase(loop));
    }
}
