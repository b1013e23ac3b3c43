package quarry.broker;

import quarry.broker.report.Metric;
import quarry.queue.QueueStatus;

/** Keeps one queue's levels, and its share of its vhost's, up to date. */
final class QueueGauges {
    private static final QueueStatus NOTHING = new QueueStatus(0, 0, 0, 0, 0, 0);

    /** The queue's own. Its traffic is no part of the vhost's, which its clients' channels count. */
    final Counters counters = new Counters(null, Counters.Retention.SHORT);

    private final Counters vhost;
    private final MemoryBudget budget;
    private QueueStatus last = NOTHING;
    private long memoryBytes;

    QueueGauges(Counters vhost, MemoryBudget budget) {
        this.vhost = vhost;
        this.budget = budget;
    }

    void update(QueueStatus status, long nowMemoryBytes) {
        add(Metric.MESSAGES_READY, status.ready() - last.ready());
        add(Metric.MESSAGES_UNACKNOWLEDGED, status.unacknowledged() - last.unacknowledged());
        add(Metric.CONSUMERS, status.consumers() - last.consumers());
        vhost.add(Metric.MESSAGES_POSTPONED, status.postponed() - last.postponed());
        vhost.add(Metric.MESSAGES_LEAVING, status.leaving() - last.leaving());
        vhost.add(Metric.MESSAGE_MEMORY, nowMemoryBytes - memoryBytes);
        budget.update(memoryBytes, nowMemoryBytes);
        budget.addHeld(status.unacknowledged() - last.unacknowledged());
        last = status;
        memoryBytes = nowMemoryBytes;
    }

    /** Counts for the queue and for its vhost. */
    void add(Metric metric, long amount) {
        counters.add(metric, amount);
        vhost.add(metric, amount);
    }

    QueueStatus status() {
        return last;
    }

    long memoryBytes() {
        return memoryBytes;
    }

    void clear() {
        update(NOTHING, 0);
    }
}
