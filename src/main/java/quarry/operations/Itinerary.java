package quarry.operations;

import static quarry.message.BrokerException.preconditionFailed;

import quarry.message.Message;
import quarry.queue.DeadLetters;
import quarry.queue.DeadLetters.LastDeath;

/** Where a {@link Transfer} takes each message of its source. */
public sealed interface Itinerary {
    record Leg(String destination, Message message) {}

    String source();

    /** A queue that the user must be able to publish to before any message is touched. */
    String destination();

    /** Throws a {@code BrokerException} for a message that has nowhere to go. */
    Leg legOf(Message message);

    /** Whether the others go on when one message cannot. */
    boolean skipsObstacles();

    /** All to one queue, in their order. */
    record Move(String source, String destination) implements Itinerary {
        public Move {
            if (source.equals(destination)) {
                throw preconditionFailed("the destination is the queue itself");
            }
        }

        @Override
        public Leg legOf(Message message) {
            return new Leg(destination, message);
        }

        @Override
        public boolean skipsObstacles() {
            return false;
        }
    }

    /** Each dead letter to the queue where it died last, with the address that it had there. */
    record Redrive(String source) implements Itinerary {
        /** The real ones are not known yet, but the permission is the same for all. */
        @Override
        public String destination() {
            return source;
        }

        @Override
        public Leg legOf(Message message) {
            LastDeath death = DeadLetters.lastDeathOf(message);
            if (death == null) {
                throw preconditionFailed("no x-death header tells where it came from");
            }
            if (death.queue().equals(source)) {
                throw preconditionFailed("it died in this very queue");
            }
            return new Leg(death.queue(), message.withAddress(death.exchange(), death.routingKey()));
        }

        @Override
        public boolean skipsObstacles() {
            return true;
        }
    }
}
