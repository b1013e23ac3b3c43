package quarry.store;

/** The roles that data plays. Each has its own key space, tuned to how it is used. */
public enum Family {
    /** Users, vhosts and what is declared in them. */
    DEFINITIONS,
    /** Chunks of persistent messages. */
    CHUNKS,
    /** The small records from which a queue resumes without reading its messages. */
    QUEUE_STATE,
    /** What falls due at some time, ordered by that time. */
    SCHEDULE,
    /** The keys of messages that a queue has already seen. */
    DEDUPLICATION,
    /** Committed transactions that their queues have yet to store. */
    TRANSACTIONS,
    /** What only left memory to make room. It is never synced, and is empty after a restart. */
    SPILL
}
