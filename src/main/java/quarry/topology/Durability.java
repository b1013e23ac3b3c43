package quarry.topology;

/** Whether something outlives a restart. */
public enum Durability {
    DURABLE,
    TRANSIENT
}
