package quarry.queue;

import java.util.List;
import org.jspecify.annotations.Nullable;
import quarry.message.Message;

/**
 * The answer to a {@link Browse}. A page of large messages has fewer than were asked for.
 *
 * @param nextCursor where the next page starts, or null if no message follows
 */
public record BrowsePage(List<Item> items, @Nullable String nextCursor) {
    public enum State {
        READY,
        UNACKNOWLEDGED,
        /** Waits for its retry, or in a delayed exchange. */
        POSTPONED,
        /** A dead letter, or a delayed message that is due, which its targets do not have yet. */
        LEAVING
    }

    /**
     * One message.
     *
     * @param bodySize the size of the whole body, even if {@code message} has only its beginning
     * @param redelivered whether its next delivery would be marked so
     * @param deliveryCount how often it was given back, in a queue that counts that
     */
    public record Item(Message message, int bodySize, State state, boolean redelivered, int deliveryCount) {}
}
