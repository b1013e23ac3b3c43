package quarry.broker;

import io.vertx.core.AbstractVerticle;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import quarry.store.Store;
import quarry.topology.DeclaredQueue;
import quarry.topology.Directory;
import quarry.topology.Routing;

/** A vhost on one loop. It routes for the sessions of that loop, and is the home of the queues placed there. */
final class VhostVerticle extends AbstractVerticle implements Loops.Resident {
    private final Node node;
    private final VirtualHost vhost;
    private final Routing<QueueHandle> routing;
    private @Nullable Loop loop;

    VhostVerticle(Node node, VirtualHost vhost) {
        this.node = node;
        this.vhost = vhost;
        this.routing = new Routing<>(vhost.directory());
    }

    @Override
    public void start() {
        loop = node.loops.current();
    }

    @Override
    public Loop loop() {
        return Objects.requireNonNull(loop, "not deployed");
    }

    Node node() {
        return node;
    }

    VirtualHost vhost() {
        return vhost;
    }

    Store store() {
        return node.store;
    }

    Committer committer() {
        return node.committerOf(loop());
    }

    Directory<QueueHandle> directory() {
        return vhost.directory();
    }

    Routing<QueueHandle> routing() {
        return routing;
    }

    /** For a queue that has closed itself. */
    void deleteQueue(DeclaredQueue<QueueHandle> queue) {
        vhost.change(loop(), topology -> topology.deleteQueue(queue));
    }
}
