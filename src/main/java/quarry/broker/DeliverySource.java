package quarry.broker;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import org.jspecify.annotations.Nullable;
import quarry.broker.report.ConsumerReport;
import quarry.queue.Outcome;
import quarry.queue.Settlement;
import quarry.topology.DeclaredQueue;

/** Where some deliveries came from, and so where their settlements go. It gathers those of one socket read. */
final class DeliverySource {
    final DeclaredQueue<QueueHandle> queue;
    final long epoch;

    private final Session session;
    private final long subscriberId;
    private @Nullable Settlement gathered;
    private long deliveredCount;
    private long settledCount;
    private long progressMillis;

    DeliverySource(Session session, DeclaredQueue<QueueHandle> queue, long epoch, long subscriberId) {
        this.session = session;
        this.queue = queue;
        this.epoch = epoch;
        this.subscriberId = subscriberId;
    }

    boolean isConsumer() {
        return subscriberId != Settlement.NO_SUBSCRIBER;
    }

    void noteDelivered(int count) {
        if (deliveredCount == settledCount) {
            progressMillis = session.nowMillis();
        }
        deliveredCount += count;
    }

    void noteSettled() {
        settledCount++;
        progressMillis = session.nowMillis();
    }

    ConsumerReport.Progress progress() {
        return new ConsumerReport.Progress(
                deliveredCount - settledCount, settledCount, deliveredCount == settledCount ? 0 : progressMillis);
    }

    Settlement newSettlement(Outcome outcome) {
        return new Settlement(epoch, subscriberId, outcome, new LongArrayList());
    }

    void settle(long position, Outcome outcome) {
        Settlement settlement = gathered;
        if (settlement == null || settlement.outcome() != outcome) {
            Settlement started = newSettlement(outcome);
            session.atNextFlush(() -> {
                gathered = null;
                queue.handle().settle(session.loop, started);
            });
            settlement = started;
            gathered = started;
        }
        settlement.positions().add(position);
    }
}
