package quarry.queue;

import quarry.message.BrokerException;

/**
 * A request to look at a queue's messages without taking them.
 *
 * @param cursor where an earlier page ended, or empty to start at the head
 * @param skip how many messages to pass over from there. Unlike a cursor, this takes time in proportion.
 * @param maxBodyBytes longer bodies are cut to this length
 */
public record Browse(String cursor, long skip, int maxMessages, int maxBodyBytes) {
    public Browse {
        if (skip < 0 || maxMessages < 0 || maxBodyBytes < 0) {
            throw BrokerException.preconditionFailed("the offset and the limits of a page cannot be negative");
        }
    }
}
