package quarry.broker;

import io.vertx.core.Future;
import quarry.broker.loop.Loop;
import quarry.queue.Publication;
import quarry.queue.Settlement;
import quarry.queue.Subscriber;

/**
 * The only way to a queue. The caller names its own loop, on which every answer arrives. Commands from one loop keep
 * their order, and so do the answers and deliveries that come back, so it does not matter where the queue runs.
 *
 * <p>Once the queue is deleted, questions fail with {@code NOT_FOUND} and other commands do nothing.
 */
public interface QueueHandle {
    /** What a consumer's side tells its queue, each with a number. Links carry the ordinal. */
    enum Signal {
        /** This many bytes of deliveries have gone on to the socket. */
        CREDIT,
        /** It has been granted this many slots of a shared prefetch limit. */
        SLOTS,
        /** Whether it shares a prefetch limit, as one or zero. */
        SHARED_LIMIT
    }

    /** Why a consumer ends. */
    enum Parting {
        CANCELLED,
        /** The link to its node broke, so it may be back in a moment. */
        CUT_OFF
    }

    record Subscribing(long id, Subscriber.Options options, int windowBytes, boolean sharesLimit) {}

    void publish(Loop from, Publication publication, Sender sender);

    Future<Void> subscribe(Loop from, Subscribing subscribing, Recipient recipient);

    /** The answer follows the consumer's last delivery, and is never a failure. */
    Future<Void> unsubscribe(Loop from, long consumerId, Parting parting);

    void signal(Loop from, long consumerId, Signal signal, long amount);

    void settle(Loop from, Settlement settlement);

    <T> Future<T> ask(Loop from, Question<T> question);

    // Every node applies the definitions itself, so these two are only for a queue that runs here.

    default void reconfigure(Loop from) {}

    /** The last step of a deletion, once that is committed. */
    default void erase(Loop from) {}
}
