package quarry.queue;

import java.util.function.Consumer;
import java.util.function.Function;
import quarry.message.Message;
import quarry.store.StoreReader;

/** What a queue asks of the world. No method may call back into the queue before it returns. */
public interface Effects {
    /** Runs a query elsewhere, passes its result back on the queue's thread, and advances the queue afterwards. */
    <T> void read(Function<StoreReader, T> query, Consumer<T> onResult);

    /** How much one read may bring into memory at the moment. */
    int readAheadBytes();

    /** Whether unacknowledged deliveries, of any queues, take so much memory that those who hoard them get no more. */
    boolean areTooManyHeld();

    /** Passes a message on to an exchange. It stays in the queue until {@link QueueCore#forwarded}. */
    void forward(long position, Message message, Departure reason);

    /** A message is gone because there is no dead-letter exchange to take it. */
    void dropped(Departure reason);

    void droppedDuplicate();
}
