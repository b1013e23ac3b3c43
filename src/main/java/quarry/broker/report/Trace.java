package quarry.broker.report;

import java.util.List;
import org.jspecify.annotations.Nullable;
import quarry.message.Message;

/**
 * One user's live trace of a vhost's messages. It is kept alive by being asked for its {@link Catch}.
 *
 * @param name tells it from the user's other traces
 * @param exchange only messages that were published to this one, if it is given
 * @param queue only messages that go into or come out of this one, if it is given
 */
public record Trace(
        String user,
        String name,
        @Nullable String exchange,
        @Nullable String queue,
        Step step) {
    public enum Step {
        /** Starts the trace if it does not run. */
        COLLECT,
        STOP
    }

    public enum Event {
        PUBLISH,
        DELIVER,
        REDELIVER
    }

    public enum State {
        STARTED,
        CONTINUED,
        /** The vhost has too many traces. */
        REFUSED
    }

    /** The message's body may be cut short, and so may the list of its queues. */
    public record Sighting(
            Event event,
            long atMillis,
            ConnectionReport.Identity connection,
            Message message,
            int bodySize,
            List<String> queues,
            int queueCount) {}

    /** What one loop saw since it was last asked, and how many more messages matched than it had room for. */
    public record Catch(State state, List<Sighting> sightings, long missed) {}
}
