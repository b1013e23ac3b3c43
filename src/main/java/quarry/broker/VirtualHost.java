package quarry.broker;

import io.vertx.core.Future;
import java.util.List;
import quarry.broker.loop.Loop;
import quarry.topology.DeclaredQueue;
import quarry.topology.Directory;

/** One vhost at work: a shard on every loop, each run by a verticle. */
public final class VirtualHost {
    final Directory<QueueHandle> directory;

    private final List<Shard> shards;
    private final Future<List<VhostVerticle>> verticles;

    VirtualHost(Node node, Directory<QueueHandle> directory) {
        this.directory = directory;
        this.shards = node.loops.all().stream()
                .map(loop -> new Shard(node, loop, directory))
                .toList();
        this.verticles = node.loops.deployOnEach(() -> new VhostVerticle(node.loops, this));
    }

    Shard shardOn(Loop loop) {
        return shards.get(loop.index());
    }

    /** A session's id tells its loop, and its own queues are placed there. The others take the loops in turn. */
    Shard shardFor(DeclaredQueue<?> queue) {
        long place = queue.owner() == DeclaredQueue.NOBODY ? queue.identity().id() : queue.owner();
        return shards.get((int) (place % shards.size()));
    }

    void undeploy() {
        verticles.onSuccess(
                deployed -> deployed.get(0).getVertx().undeploy(deployed.get(0).deploymentID()));
    }
}
