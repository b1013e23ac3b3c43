package quarry.queue;

/** How a delivery ends. */
public enum Outcome {
    /** {@code basic.ack}. */
    ACCEPTED,
    /** {@code basic.reject} or {@code basic.nack} without requeue: the message is dead-lettered. */
    REJECTED,
    /** {@code basic.reject} with requeue, or a consumer that was lost. */
    FAILED,
    /** {@code basic.nack} with requeue, or {@code basic.recover}. */
    RETURNED,
    /** The consumer was gone before the message reached it, so this does not count as a delivery. */
    UNSENT
}
