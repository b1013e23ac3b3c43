package quarry.prometheus;

import java.util.Comparator;
import java.util.List;
import quarry.broker.report.History;
import quarry.broker.report.Metric;
import quarry.broker.report.QueueReport;
import quarry.broker.report.Reading;
import quarry.meter.SteadyClock;
import quarry.queue.QueueStatus;
import quarry.topology.DeclaredQueue;

/** Totals over all queues that the node runs, and series of their own for a bounded number of them. */
final class QueueSeries {
    private record Candidate(DeclaredQueue<?> queue, QueueReport report, long messages, double rate) {
        static Candidate of(Reading.OfQueue one) {
            QueueStatus status = one.report().status();
            History history = one.report().history();
            return new Candidate(
                    one.queue(),
                    one.report(),
                    status.ready() + status.unacknowledged() + status.postponed() + status.leaving(),
                    history.rate(Metric.RECEIVED) + history.rate(Metric.DELIVERED));
        }

        /** Exclusive queues come and go with their clients, and each name would be new series for Prometheus to keep. */
        boolean isWorthSeries() {
            return queue.isListed()
                    && (queue.owner() == DeclaredQueue.NOBODY || report.status().ready() > 0);
        }
    }

    /** Among idle queues the older ones win, so that the choice is the same at every scrape. */
    private static final Comparator<Candidate> DEEPEST_THEN_BUSIEST = Comparator.comparingLong(Candidate::messages)
            .thenComparingDouble(Candidate::rate)
            .reversed()
            .thenComparingLong(candidate -> candidate.report.id());

    private QueueSeries() {}

    static void write(Page page, Reading reading, int maxQueues) {
        long nowMillis = SteadyClock.millis();
        writeTotals(page, reading, nowMillis);
        List<Candidate> candidates = reading.queues().stream()
                .map(Candidate::of)
                .filter(Candidate::isWorthSeries)
                .sorted(DEEPEST_THEN_BUSIEST)
                .toList();
        page.gauge(
                "quarry_queues_without_series",
                "Queues that QUARRY_METRICS_QUEUES leaves out",
                Math.max(0, candidates.size() - maxQueues));
        candidates.stream().limit(maxQueues).forEach(one -> {
            Page ofQueue = page.with("vhost", one.queue.vhost()).with("queue", one.queue.name());
            writeLevels(ofQueue, one.report, nowMillis);
            writeTraffic(ofQueue, one.report.history());
        });
    }

    private static void writeTotals(Page page, Reading reading, long nowMillis) {
        long readyBytes = 0;
        long oldestMillis = nowMillis;
        long stranded = 0;
        for (Reading.OfQueue one : reading.queues()) {
            readyBytes += one.report().status().readyBytes();
            oldestMillis = Math.min(oldestMillis, one.report().oldestMillis());
            stranded += one.report().deadLettersKept();
        }
        History totals = reading.node().history();
        page.gauge(
                "rabbitmq_queue_messages",
                "Messages that are ready or unacknowledged",
                totals.get(Metric.MESSAGES_READY) + totals.get(Metric.MESSAGES_UNACKNOWLEDGED));
        page.gauge("rabbitmq_queue_messages_ready_bytes", "The size of the ready messages", readyBytes);
        page.gauge("rabbitmq_queue_consumers", "Consumers of this node's queues", totals.get(Metric.CONSUMERS));
        page.gauge("quarry_dead_letters_stranded", "Dead letters that are kept because they route nowhere", stranded);
        page.gauge(
                "quarry_oldest_message_age_seconds",
                "Age of the oldest ready message in any queue",
                ageSeconds(oldestMillis, nowMillis));
    }

    private static void writeLevels(Page page, QueueReport report, long nowMillis) {
        QueueStatus status = report.status();
        page.gauge(
                "rabbitmq_detailed_queue_messages",
                "A queue's ready and unacknowledged messages",
                status.ready() + status.unacknowledged());
        page.gauge("rabbitmq_detailed_queue_messages_ready", "A queue's ready messages", status.ready());
        page.gauge(
                "rabbitmq_detailed_queue_messages_unacked",
                "A queue's messages that consumers hold",
                status.unacknowledged());
        page.gauge(
                "rabbitmq_detailed_queue_messages_ready_bytes",
                "The size of a queue's ready messages",
                status.readyBytes());
        page.gauge("rabbitmq_detailed_queue_consumers", "A queue's consumers", status.consumers());
        page.gauge("quarry_queue_messages_postponed", "A queue's messages that wait for a retry", status.postponed());
        page.gauge(
                "quarry_queue_oldest_message_age_seconds",
                "Age of a queue's oldest ready message",
                ageSeconds(report.oldestMillis(), nowMillis));
    }

    private static void writeTraffic(Page page, History counts) {
        page.counter("quarry_queue_messages_received_total", "Messages a queue received", counts.get(Metric.RECEIVED));
        page.counter(
                "quarry_queue_messages_delivered_total", "Messages a queue delivered", counts.get(Metric.DELIVERED));
        page.counter(
                "rabbitmq_detailed_queue_messages_acked_total",
                "A queue's deliveries that were acknowledged",
                counts.get(Metric.ACKNOWLEDGED));
        page.counter(
                "rabbitmq_detailed_queue_messages_redelivered_total",
                "A queue's deliveries marked as redelivered",
                counts.get(Metric.REDELIVERED));
        page.counter(
                "quarry_queue_messages_dead_lettered_total",
                "A queue's dead letters that were passed on",
                counts.get(Metric.DEAD_LETTERED));
        page.counter(
                "quarry_queue_messages_dropped_total",
                "A queue's messages that were discarded, or dropped as dead letters that reached no queue",
                counts.get(Metric.DISCARDED) + counts.get(Metric.DEAD_LETTERS_DROPPED));
    }

    /** An empty queue's oldest message lies in the far future. */
    private static double ageSeconds(long sinceMillis, long nowMillis) {
        return Math.max(0, nowMillis - sinceMillis) / 1000.0;
    }
}
