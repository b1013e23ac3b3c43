package quarry.broker;

import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import quarry.queue.QueueType;
import quarry.store.StoreReader;
import quarry.topology.DeclaredQueue;
import quarry.topology.Directory;
import quarry.topology.QueueLifecycle;
import quarry.topology.Topology;

/** One vhost: its topology, and a verticle on every loop, over which it spreads its queues. */
final class VirtualHost implements QueueLifecycle<QueueHandle> {
    private final Node node;
    private final Topology<QueueHandle> topology;
    private List<VhostVerticle> verticles = List.of();

    /** Collects the queues during recovery, when they must not start yet. */
    private @Nullable List<QueueHost> recovering;

    VirtualHost(Node node, String name) {
        this.node = node;
        this.topology = new Topology<>(name, node.definitions.catalog, this);
    }

    Future<VirtualHost> deploy() {
        return node.loops.deployOnEach(() -> new VhostVerticle(node, this)).map(deployed -> {
            verticles = deployed;
            return this;
        });
    }

    /** Reads the definitions and each queue's state, on a thread that may block. The caller starts the queues. */
    List<QueueHost> recover(StoreReader reader) {
        List<QueueHost> queues = new ArrayList<>();
        recovering = queues;
        topology.recover(reader);
        recovering = null;
        queues.forEach(queue -> queue.recover(reader));
        return queues;
    }

    VhostVerticle verticleOn(Loop loop) {
        return verticles.get(loop.index());
    }

    Directory<QueueHandle> directory() {
        return topology.directory();
    }

    /** Completes on {@code from} once the change is synced and every loop sees it. */
    Future<Void> change(Loop from, Consumer<Topology<QueueHandle>> change) {
        return changeAndGet(from, topology -> {
                    change.accept(topology);
                    return topology;
                })
                .mapEmpty();
    }

    <T> Future<T> changeAndGet(Loop from, Function<Topology<QueueHandle>, T> change) {
        return node.definitions.change(from, () -> change.apply(topology));
    }

    @Override
    public QueueHandle open(DeclaredQueue<QueueHandle> queue) {
        // A session's id tells its loop, and its own queues are placed there. The others take the loops in turn.
        long place = queue.owner() == DeclaredQueue.NOBODY ? queue.identity().id() : queue.owner();
        QueueHost host = new QueueHost(verticles.get((int) (place % verticles.size())), queue);
        count(queue, 1);
        if (recovering != null) {
            recovering.add(host);
        } else {
            host.loop().execute(host::start);
        }
        return new QueueHandle(host);
    }

    @Override
    public void reconfigure(DeclaredQueue<QueueHandle> queue) {
        queue.handle().reconfigure(node.definitions.loop);
    }

    @Override
    public void erase(DeclaredQueue<QueueHandle> queue) {
        count(queue, -1);
        node.definitions.whenSynced(() -> queue.handle().erase(node.definitions.loop));
    }

    private void count(DeclaredQueue<QueueHandle> queue, int change) {
        if (queue.settings().type() != QueueType.DELAY) {
            node.definitions.loop.counters.add(Metric.QUEUES, change);
        }
    }
}
