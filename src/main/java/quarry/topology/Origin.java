package quarry.topology;

import java.util.List;
import quarry.store.Keys;

/**
 * Where a change comes from, which decides where the queues that it declares will live.
 *
 * @param node the node of the client, whose exclusive queues go with it
 * @param home the node for queues that are not replicated
 * @param groups those over which replicated queues are dealt out
 */
public record Origin(String node, String home, List<Integer> groups) {
    public static final Origin SINGLE_NODE = new Origin("", "", List.of(Keys.FIRST_DATA_GROUP));

    Placement place(long id, QueueDefinition queue, long session) {
        long owner = queue.ownership() == QueueDefinition.Ownership.SHARED ? DeclaredQueue.NOBODY : session;
        String ownerNode = owner == DeclaredQueue.NOBODY ? "" : node;
        return queue.survivesRestart()
                ? new Placement(id, groups.get((int) (id % groups.size())), "", owner, ownerNode)
                : new Placement(id, Placement.UNREPLICATED, home, owner, ownerNode);
    }
}
