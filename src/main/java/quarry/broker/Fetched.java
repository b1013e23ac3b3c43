package quarry.broker;

import quarry.message.Message;

/** A queue's answer to a get. */
record Fetched(long epoch, long position, Message message, boolean redelivered, long remaining) {
    Fetched withEpoch(long other) {
        return new Fetched(other, position, message, redelivered, remaining);
    }
}
