package quarry.topology;

/** Runs the vhosts and queues that are defined. It is called on the thread that changes the definitions, during
 * the change, and so before the store has it. */
public interface Lifecycle<Q> {
    /** Makes the handle of a queue that is new, or was read from the store. */
    Q open(DeclaredQueue<Q> queue);

    /** The queue has its handle. */
    default void opened(DeclaredQueue<Q> queue) {}

    /** Comes before the vhost's first queue. */
    default void open(Directory<Q> vhost) {}

    /** The queue's settings have changed, or it was paused or resumed. */
    default void reconfigure(DeclaredQueue<Q> queue) {}

    /** The queue is no longer declared. Its data may go once the changes so far are synced. */
    default void erase(DeclaredQueue<Q> queue) {}

    default void close(Directory<Q> vhost) {}

    /** Another session has taken this one's client id. */
    default void supersede(String clientId, long session) {}

    /** A will or the end of a named client may have come closer. */
    default void reviewDepartures() {}

    /** The exchange exists, but its plugin is missing here or has failed. */
    default void cannotRoute(Exchange<Q> exchange, String reason) {}
}
