package quarry.queue;

import quarry.message.Message;

/** What all parts of one queue share. */
final class QueueContext {
    final QueueIdentity identity;
    final Effects effects;
    final QueueStorage storage;
    final long epoch;
    QueueSettings settings;
    long nowMillis;
    boolean replicated;
    boolean paused;

    /** The memory that paging out could free. */
    long memoryBytes;

    QueueContext(QueueIdentity identity, QueueSettings settings, Effects effects, long nowMillis, long epoch) {
        this.epoch = epoch;
        this.nowMillis = nowMillis;
        this.identity = identity;
        this.effects = effects;
        this.storage = new QueueStorage(identity, effects);
        this.settings = settings;
    }

    boolean persists(Message message) {
        return identity.isDurable() && settings.persists(message);
    }
}
