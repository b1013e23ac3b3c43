package quarry.topology;

/** Runs the queues that a topology declares. It is called on the topology's thread. */
public interface QueueLifecycle<Q> {
    Q open(DeclaredQueue<Q> queue);

    /** The queue's settings have changed. */
    void reconfigure(DeclaredQueue<Q> queue);

    /** The queue is no longer declared. Its data may go once the changes so far are synced. */
    void erase(DeclaredQueue<Q> queue);
}
