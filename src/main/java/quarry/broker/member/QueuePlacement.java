package quarry.broker.member;

/** Where a cluster puts a queue that a client declares. */
public enum QueuePlacement {
    /** On the client's node, which spares its messages a hop. */
    LOCAL,
    /** Durable queues on each node in turn. */
    BALANCED,
    /** On any node but the client's. It is for testing the way between nodes. */
    REMOTE
}
