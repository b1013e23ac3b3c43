package quarry.broker;

/** A consumer as a queue reaches it. Calls arrive on the consumer's loop, in the order in which the queue made them. */
public interface Recipient {
    void receive(Deliveries deliveries);

    void slotsWanted(int wanted);

    void slotsUnused(int unused);

    void queueDeleted();

    /** The queue has a new leader, which knows of no credit or slots so far. */
    default void startsAfresh() {}
}
