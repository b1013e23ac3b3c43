package quarry.broker;

import io.vertx.core.Future;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import quarry.queue.QueueIdentity;
import quarry.store.Batch;
import quarry.store.StoreReader;
import quarry.topology.Catalog;
import quarry.topology.Change;
import quarry.topology.Change.Effect;
import quarry.topology.DeclaredQueue;
import quarry.topology.Directory;
import quarry.topology.Lifecycle;
import quarry.topology.Origin;
import quarry.topology.Schema;

/** The one owner of all definitions. It makes every change on one loop, and answers once that is synced and in force. */
final class Definitions implements Catalog.Journal, Lifecycle<QueueHandle> {
    private static final long TOMBSTONE_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    final Loop loop;
    final Schema<QueueHandle> schema;

    private final Node node;
    private final List<Catalog.Tombstone> needless = new ArrayList<>();
    private final Timer tombstoneTimer;

    /** For each batch under way, oldest first, what waits for it. */
    private final Deque<List<Runnable>> unsynced = new ArrayDeque<>();

    // What the change under way has led to.
    private final List<QueueHost> opened = new ArrayList<>();
    private final List<DeclaredQueue<QueueHandle>> erased = new ArrayList<>();
    private final List<Runnable> announcements = new ArrayList<>();
    private String actor = "";

    Definitions(Node node) {
        this.node = node;
        this.loop = node.loops.all().get(0);
        this.tombstoneTimer = new Timer(loop, this::removeTombstones);
        this.schema = new Schema<>(new Catalog(this, Catalog.Keeping.DURABLE), this);
    }

    /** Reads the definitions and each queue's state, on a thread that may block. The caller starts the queues. */
    List<QueueHost> recover(StoreReader reader) {
        schema.recover(reader);
        List<QueueHost> queues = List.copyOf(opened);
        opened.clear();
        queues.forEach(queue -> queue.recover(reader));
        return queues;
    }

    /** Even a change that stores nothing waits: it may rest on another client's, which a crash could still undo. */
    Future<Effect> change(Loop from, Change change, String byUser) {
        return from.ask(loop, answer -> {
            actor = byUser;
            Effect effect = schema.apply(change, Origin.SINGLE_NODE);
            // A queue's definition must be ahead of its first message in the store, or a crash could orphan that.
            opened.forEach(queue -> loop.send(queue.loop(), queue::start));
            opened.clear();
            Runnable followUp = takeFollowUp();
            whenSynced(() -> {
                followUp.run();
                if (change.concernsAccess()) {
                    node.reviewAccess().onComplete(done -> loop.execute(() -> answer.complete(effect)));
                } else {
                    answer.complete(effect);
                }
            });
        });
    }

    /** The store has been given the deletion of a queue's data. Tombstones go a moment later, many in one write. */
    void noteErased(Loop from, QueueIdentity queue) {
        from.send(loop, () -> {
            needless.add(new Catalog.Tombstone(queue.group(), queue.id()));
            tombstoneTimer.runWithin(TOMBSTONE_NANOS);
        });
    }

    /** For this class's loop. */
    Future<Effect> removeTombstones() {
        Change removal = new Change.RemoveTombstones(List.copyOf(needless));
        needless.clear();
        return change(loop, removal, Node.INTERNAL_USER);
    }

    private Runnable takeFollowUp() {
        List<DeclaredQueue<QueueHandle>> gone = List.copyOf(erased);
        List<Runnable> news = List.copyOf(announcements);
        erased.clear();
        announcements.clear();
        return () -> {
            gone.forEach(queue -> queue.handle().erase(loop));
            news.forEach(Runnable::run);
        };
    }

    private void whenSynced(Runnable action) {
        if (unsynced.isEmpty()) {
            action.run();
        } else {
            unsynced.getLast().add(action);
        }
    }

    @Override
    public void write(Batch batch) {
        unsynced.add(new ArrayList<>());
        node.store.write(batch, () -> loop.execute(() -> unsynced.remove().forEach(Runnable::run)));
    }

    @Override
    public void announce(String event, Object... details) {
        if (node.events.areWanted()) {
            Object[] all = Stream.concat(Arrays.stream(details), Stream.of("user_who_performed_action", actor))
                    .toArray();
            announcements.add(() -> node.events.announce(event, all));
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
    public QueueHandle open(DeclaredQueue<QueueHandle> queue) {
        QueueHost host = new QueueHost(node.vhosts.of(queue).shardFor(queue), queue);
        opened.add(host);
        return new QueueHandle(host);
    }

    @Override
    public void reconfigure(DeclaredQueue<QueueHandle> queue) {
        queue.handle().reconfigure(loop);
    }

    @Override
    public void erase(DeclaredQueue<QueueHandle> queue) {
        erased.add(queue);
    }
}
