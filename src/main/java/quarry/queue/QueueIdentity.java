package quarry.queue;

/**
 * Where a queue's data lives.
 *
 * @param id never used for another queue, so a queue cannot meet the remains of an earlier one
 * @param description names the queue in errors, as in {@code queue 'orders' in vhost '/'}
 */
public record QueueIdentity(int group, long id, boolean isDurable, String description) {}
