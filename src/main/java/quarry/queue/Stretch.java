package quarry.queue;

import java.util.List;
import quarry.message.Message;
import quarry.queue.BrowsePage.State;

/** What one step of browsing found: every message from where it began up to {@code end}. */
record Stretch(List<Sighting> sightings, Place end) {
    /** What a step takes from memory, and again what it reads. This keeps it short on both threads. */
    static final int MAX_BYTES = 1024 * 1024;

    record Sighting(Place place, Message message, State state, boolean redelivered, int deliveryCount) {}
}
