package quarry.queue;

import quarry.message.Message;

/** A request for one message, outside any subscription. It gets either a message or {@link #empty}. */
public interface Fetch {
    Subscriber.Acknowledgement acknowledgement();

    /** Whether a paused queue serves it too. */
    default boolean overridesPause() {
        return false;
    }

    void deliver(long position, Message message, boolean redelivered, long remaining);

    /** Asked after each delivery. A fetch that says yes gets the next message too, or {@link #empty}. */
    default boolean wantsMore() {
        return false;
    }

    void empty();
}
