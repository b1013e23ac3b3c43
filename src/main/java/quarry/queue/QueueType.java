package quarry.queue;

import java.util.Locale;

/** Selects the rules that clients see. All types share one core and one store. */
public enum QueueType {
    CLASSIC,
    QUORUM,
    /** Stands behind a delayed exchange: it has no consumers, and passes each message on when it is due. */
    DELAY;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
