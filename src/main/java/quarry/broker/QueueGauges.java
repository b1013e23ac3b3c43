package quarry.broker;

import quarry.queue.QueueStatus;

/** Keeps one queue's share of its loop's totals up to date. */
final class QueueGauges {
    private static final QueueStatus NOTHING = new QueueStatus(0, 0, 0, 0, 0, 0);

    private final Counters counters;
    private final MemoryBudget budget;
    private QueueStatus last = NOTHING;
    private long memoryBytes;

    QueueGauges(Counters counters, MemoryBudget budget) {
        this.counters = counters;
        this.budget = budget;
    }

    void update(QueueStatus status, long nowMemoryBytes) {
        counters.add(Metric.MESSAGES_READY, status.ready() - last.ready());
        counters.add(Metric.MESSAGES_UNACKNOWLEDGED, status.unacknowledged() - last.unacknowledged());
        counters.add(Metric.MESSAGES_POSTPONED, status.postponed() - last.postponed());
        counters.add(Metric.MESSAGES_LEAVING, status.leaving() - last.leaving());
        counters.add(Metric.CONSUMERS, status.consumers() - last.consumers());
        counters.add(Metric.MESSAGE_MEMORY, nowMemoryBytes - memoryBytes);
        budget.update(memoryBytes, nowMemoryBytes);
        last = status;
        memoryBytes = nowMemoryBytes;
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
