package quarry.queue;

import quarry.message.Message;

/** A request for one message, outside any subscription. Exactly one of its methods is called. */
public interface Fetch {
    Subscriber.Acknowledgement acknowledgement();

    void deliver(long position, Message message, boolean redelivered, long remaining);

    void empty();
}
