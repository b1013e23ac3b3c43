package quarry.operations;

import static quarry.broker.report.Metric.DEAD_LETTERED;
import static quarry.broker.report.Metric.DEAD_LETTERS_DROPPED;
import static quarry.broker.report.Metric.GOT_AUTOMATIC;
import static quarry.broker.report.Metric.GOT_MANUAL;
import static quarry.broker.report.Metric.MESSAGES_READY;
import static quarry.broker.report.Metric.RECEIVED;
import static quarry.broker.report.Metric.UNROUTABLE_DROPPED;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import quarry.broker.Reports.OfExchange;
import quarry.broker.Reports.OfQueue;
import quarry.broker.report.ConsumerReport;
import quarry.broker.report.History;
import quarry.broker.report.Metric;
import quarry.broker.report.QueueReport;
import quarry.message.ShortString;
import quarry.operations.Finding.Kind;
import quarry.queue.QueueSettings;
import quarry.queue.QueueSettings.DeadLettering;
import quarry.topology.DeclaredQueue;
import quarry.topology.Destination;
import quarry.topology.Directory;

/** Looks through some vhosts' definitions and reports for what drops or strands messages. Not for an event loop. */
public final class Doctor {
    /** What was counted longer ago is forgiven, so a finding goes away once its cause has. */
    private static final int RECENT_MINUTES = 10;

    private static final long RECENT_MILLIS = TimeUnit.MINUTES.toMillis(RECENT_MINUTES);

    /** A queue that somebody got a message from within this time is being polled. */
    private static final long POLLING_MILLIS = TimeUnit.MINUTES.toMillis(1);

    /** Dead letters normally leave within milliseconds. */
    private static final long STUCK_MILLIS = History.INTERVAL_MILLIS;

    private static final long FIRST_ACKNOWLEDGEMENT_MILLIS = TimeUnit.SECONDS.toMillis(30);

    private final Map<String, Directory<?>> vhosts = new HashMap<>();
    private final Map<String, DeadEnds<?>> deadEnds = new HashMap<>();
    private final long nowMillis;
    private final List<Finding> findings = new ArrayList<>();

    /** Reports about other vhosts than these are passed over. */
    public Doctor(List<? extends Directory<?>> vhosts, long nowMillis) {
        this.nowMillis = nowMillis;
        for (Directory<?> vhost : vhosts) {
            this.vhosts.put(vhost.name(), vhost);
            deadEnds.put(vhost.name(), new DeadEnds<>(vhost));
        }
    }

    public List<Finding> examine(List<OfQueue> queues, List<OfExchange> exchanges, List<ConsumerReport> consumers) {
        findings.clear();
        queues.forEach(this::examine);
        exchanges.forEach(this::examine);
        consumers.forEach(this::examine);
        return findings.stream().sorted(Finding.WORST_FIRST).toList();
    }

    private void examine(OfQueue examined) {
        DeclaredQueue<?> queue = examined.queue();
        DeadEnds<?> ends = deadEnds.get(queue.vhost());
        if (ends == null) {
            return;
        }
        DeadLettering rules = queue.settings().deadLettering();
        if (rules != null) {
            checkDeadLetterRoute(queue, rules, ends);
        }
        if (queue.isPaused()) {
            find(Kind.QUEUE_PAUSED, queue, "It is paused, so its consumers get nothing.");
        }
        QueueReport report = examined.report();
        if (report != null) {
            checkDeadLetters(queue, report);
            checkGrowth(queue, report);
        }
    }

    private void checkDeadLetterRoute(DeclaredQueue<?> queue, DeadLettering rules, DeadEnds<?> ends) {
        ShortString exchange = rules.exchange();
        if (ends.isMissing(exchange)) {
            find(
                    Kind.DEAD_LETTER_EXCHANGE_MISSING,
                    queue,
                    "Its dead-letter exchange '" + exchange + "' does not exist.");
        } else if (ends.routesNowhere(exchange, rules.routingKey())) {
            String what = rules.routingKey() == null ? "every message" : "the key '" + rules.routingKey() + "'";
            find(
                    Kind.DEAD_LETTER_EXCHANGE_ROUTES_NOWHERE,
                    queue,
                    "Its dead-letter exchange '" + exchange + "' routes " + what + " to no queue.");
        }
    }

    private void checkDeadLetters(DeclaredQueue<?> queue, QueueReport report) {
        History history = report.history();
        long dropped = growth(history, DEAD_LETTERS_DROPPED, RECENT_MILLIS);
        if (dropped > 0) {
            find(Kind.DEAD_LETTERS_DROPPED, queue, recently("Dead letters reached no queue and were dropped", dropped));
        }
        long leaving = report.status().leaving();
        boolean waitsForRoom = leaving > 0
                && growth(history, DEAD_LETTERED, STUCK_MILLIS) == 0
                && growth(history, DEAD_LETTERS_DROPPED, STUCK_MILLIS) == 0;
        if (report.deadLettersKept() > 0) {
            find(Kind.DEAD_LETTERS_STUCK, queue, "Dead letters route to no queue and are kept: " + leaving + " now.");
        } else if (waitsForRoom) {
            find(Kind.DEAD_LETTERS_STUCK, queue, "Dead letters wait for a full queue: " + leaving + " now.");
        }
    }

    private void checkGrowth(DeclaredQueue<?> queue, QueueReport report) {
        History history = report.history();
        long ready = report.status().ready();
        // After a restart the samples start from zero, which is no growth.
        long gained = Math.min(
                ready - history.get(MESSAGES_READY, nowMillis - RECENT_MILLIS),
                growth(history, RECEIVED, RECENT_MILLIS));
        boolean isPolled =
                growth(history, GOT_MANUAL, POLLING_MILLIS) + growth(history, GOT_AUTOMATIC, POLLING_MILLIS) > 0;
        // Such as a queue in which retries wait until they expire into another.
        boolean emptiesItself = queue.settings().messageTtlMillis() != QueueSettings.UNLIMITED
                || growth(history, DEAD_LETTERED, RECENT_MILLIS) > 0;
        if (gained > 0 && report.status().consumers() == 0 && !isPolled && !emptiesItself) {
            find(Kind.GROWING_WITHOUT_CONSUMERS, queue, recently("It has no consumer, and messages pile up", gained));
        }
    }

    private void examine(OfExchange examined) {
        DeadEnds<?> ends = deadEnds.get(examined.exchange().vhost());
        if (ends == null) {
            return;
        }
        examined.exchange()
                .fault()
                .ifPresent(reason -> find(
                        Kind.EXCHANGE_PLUGIN_UNAVAILABLE,
                        examined.exchange(),
                        "It refuses all messages: " + reason + "."));
        ShortString alternate = examined.exchange().alternate();
        if (alternate != null && ends.isMissing(alternate)) {
            find(
                    Kind.ALTERNATE_EXCHANGE_MISSING,
                    examined.exchange(),
                    "Its alternate exchange '" + alternate + "' does not exist.");
        }
        long dropped = growth(examined.history(), UNROUTABLE_DROPPED, RECENT_MILLIS);
        if (dropped > 0) {
            find(
                    Kind.UNROUTABLE_PUBLISHES,
                    examined.exchange(),
                    recently("Messages reached no queue and were dropped", dropped));
        }
    }

    private void examine(ConsumerReport consumer) {
        Directory<?> vhost = vhosts.get(consumer.connection().vhost());
        DeclaredQueue<?> queue = vhost == null ? null : vhost.findQueue(consumer.queue());
        ConsumerReport.Progress progress = consumer.progress();
        if (queue == null || progress.unacknowledged() == 0) {
            return;
        }
        // One that has acknowledged before is only slow, until it nears the time at which it is cut off.
        long patienceMillis = Math.min(
                queue.settings().consumerTimeoutMillis() / 2,
                progress.settled() == 0 ? FIRST_ACKNOWLEDGEMENT_MILLIS : QueueSettings.UNLIMITED);
        long heldMillis = nowMillis - progress.holdingSinceMillis();
        if (heldMillis >= patienceMillis) {
            String problem = "On connection '%s' it holds %d from queue '%s', and has acknowledged none for %d s."
                    .formatted(
                            consumer.connection().name(), progress.unacknowledged(), queue.name(), heldMillis / 1000);
            findings.add(new Finding(Kind.CONSUMER_NOT_ACKNOWLEDGING, queue.vhost(), consumer.tag(), problem));
        }
    }

    private long growth(History history, Metric counter, long withinMillis) {
        return history.get(counter) - history.get(counter, nowMillis - withinMillis);
    }

    private static String recently(String event, long count) {
        return event + ": " + count + " in the last " + RECENT_MINUTES + " minutes.";
    }

    private void find(Kind kind, Destination<?> subject, String problem) {
        findings.add(new Finding(kind, subject.vhost(), subject.name(), problem));
    }
}
