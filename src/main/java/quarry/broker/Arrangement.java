package quarry.broker;

import io.vertx.core.Future;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import quarry.broker.loop.Loop;
import quarry.queue.TransactionPart;
import quarry.topology.Change;
import quarry.topology.Change.Effect;
import quarry.topology.DeclaredQueue;
import quarry.topology.Limits;

/** All that differs between a node that runs {@link Alone} and a member of a cluster. For any thread. */
public interface Arrangement {
    /** Completes when the node is ready for sessions. */
    Future<Void> start(Change setUp);

    /** Makes the handle of a queue that the definitions have just got. */
    QueueHandle open(DeclaredQueue<QueueHandle> queue);

    /** For {@code from}, on which it completes once the change is safe, and in force everywhere. */
    Future<Effect> change(Loop from, Change change, String actor);

    /** For {@code from}, on which it completes once the transaction is safe and every queue has applied its part. */
    Future<Void> commit(Loop from, Map<DeclaredQueue<QueueHandle>, TransactionPart> parts);

    Future<Survey.Findings> survey(Survey survey);

    /** Whether this node is sure to know every change that has been answered. If not, blocked publishers hear when it is. */
    default boolean mayRoute() {
        return true;
    }

    /** Whether this is the one node that does what is nobody's in particular. During a failover there may be two. */
    default boolean isInCharge() {
        return true;
    }

    /** Why the node takes no new clients, or null if it does. */
    default @Nullable String refusal() {
        return null;
    }

    /** How much of something limited the other nodes have. */
    default long countElsewhere(Limits.Setting setting) {
        return 0;
    }

    Future<Void> halt();

    Future<Void> stop();
}
