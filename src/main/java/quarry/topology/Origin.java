package quarry.topology;

import java.util.List;
import quarry.message.BrokerException;
import quarry.store.Keys;

/**
 * Where a change comes from, which decides where the queues that it declares will live.
 *
 * @param node the node of the client, whose exclusive queues go with it
 * @param home the node for queues that are not replicated
 * @param groups those over which replicated queues are dealt out
 * @param isFull whether that node's memory has no room for more definitions. It decides, so that all nodes agree
 */
public record Origin(String node, String home, List<Integer> groups, boolean isFull) {
    public static final Origin SINGLE_NODE = new Origin("", "", List.of(Keys.FIRST_DATA_GROUP), false);

    public Origin withRoom(boolean hasRoom) {
        return new Origin(node, home, groups, !hasRoom);
    }

    public static String noMemoryFor(String kind) {
        return "the node has no memory for another " + kind;
    }

    void checkRoomFor(String kind) {
        if (isFull) {
            throw BrokerException.preconditionFailed(noMemoryFor(kind));
        }
    }

    Placement place(long id, QueueDefinition queue, long session) {
        long owner = queue.ownership() == QueueDefinition.Ownership.SHARED ? DeclaredQueue.NOBODY : session;
        String ownerNode = owner == DeclaredQueue.NOBODY ? "" : node;
        return queue.survivesRestart()
                ? new Placement(id, groups.get((int) (id % groups.size())), "", owner, ownerNode)
                : new Placement(id, Placement.UNREPLICATED, home, owner, ownerNode);
    }
}
