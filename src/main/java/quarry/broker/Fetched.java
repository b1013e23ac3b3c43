package quarry.broker;

import quarry.message.Message;

/** A queue's answer to a get. */
public record Fetched(long epoch, long position, Message message, boolean redelivered, long remaining) {
    public Fetched withEpoch(long other) {
        return new Fetched(other, position, message, redelivered, remaining);
    }
}
