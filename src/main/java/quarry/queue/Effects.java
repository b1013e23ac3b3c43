package quarry.queue;

import quarry.message.Message;

/** What a queue asks of the world. No method may call back into the queue before it returns. */
public interface Effects extends Reads {
    /** How many deliveries one consumer may leave unacknowledged. It falls as those of all queues use up their memory. */
    int maxHeldByEach();

    /** Whether a large message may go to a subscriber now. Nothing tells the queue when that changes. */
    default boolean hasRoomToSend(Message large) {
        return true;
    }

    /** Passes a message on to an exchange. It stays in the queue until {@link QueueCore#forwarded}. */
    void forward(long position, Message message, Departure reason);

    /** A message is gone because there is no dead-letter exchange to take it. */
    void dropped(Departure reason);

    void droppedDuplicate();
}
