package quarry.queue;

/** The parts of one queue, each after those that it builds on. */
final class QueueParts {
    final ExpiryIndex expiryIndex;
    final Backlog backlog;
    final Outbox outbox;
    final Expiry expiry;
    final Postponed postponed;
    final Deduplication deduplication;
    final Subscribers subscribers;
    final Dispatcher dispatcher;

    QueueParts(QueueContext context) {
        expiryIndex = new ExpiryIndex(context.storage);
        backlog = new Backlog(context, expiryIndex);
        outbox = new Outbox(context, backlog);
        expiry = new Expiry(context, backlog, expiryIndex, outbox);
        postponed = new Postponed(context, backlog, outbox);
        deduplication = new Deduplication(context);
        subscribers = new Subscribers(context);
        dispatcher = new Dispatcher(context, backlog, expiry, subscribers);
    }
}
