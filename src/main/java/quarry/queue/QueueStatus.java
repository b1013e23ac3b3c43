package quarry.queue;

/**
 * A queue's counts at one moment.
 *
 * @param postponed the messages that wait for a retry or a delay
 * @param leaving the dead letters and due messages that their targets do not have yet
 */
public record QueueStatus(
        long ready, long readyBytes, long unacknowledged, long postponed, long leaving, int consumers) {}
