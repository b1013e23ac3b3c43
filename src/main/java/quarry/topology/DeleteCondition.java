package quarry.topology;

/** What must hold for a deletion to go ahead. */
public enum DeleteCondition {
    /** A queue has no consumer, or an exchange no binding from it. */
    IF_UNUSED,
    IF_EMPTY
}
