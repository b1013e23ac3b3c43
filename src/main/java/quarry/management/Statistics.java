package quarry.management;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import quarry.broker.report.History;
import quarry.broker.report.Metric;
import quarry.meter.SteadyClock;

/** Writes counts in RabbitMQ's form: {@code "ack": 7, "ack_details": {"rate": 0.2}}, with the samples that were asked for. */
final class Statistics {
    /** A figure that is the sum of some metrics. */
    record Figure(String name, List<Metric> metrics) {
        Figure(String name, Metric... metrics) {
            this(name, List.of(metrics));
        }

        long now(History history) {
            long sum = 0;
            for (Metric metric : metrics) {
                sum += history.get(metric);
            }
            return sum;
        }

        long at(History history, long millis) {
            return metrics.stream()
                    .mapToLong(metric -> history.get(metric, millis))
                    .sum();
        }

        double rate(History history) {
            double sum = 0;
            for (Metric metric : metrics) {
                sum += history.rate(metric);
            }
            return Math.round(sum * 10) / 10.0;
        }
    }

    static final List<Figure> OF_QUEUE = List.of(
            new Figure("publish", Metric.RECEIVED),
            new Figure("deliver_get", Metric.DELIVERED),
            new Figure("deliver", Metric.CONSUMED_MANUAL),
            new Figure("deliver_no_ack", Metric.CONSUMED_AUTOMATIC),
            new Figure("get", Metric.GOT_MANUAL),
            new Figure("get_no_ack", Metric.GOT_AUTOMATIC),
            new Figure("get_empty", Metric.GET_EMPTY),
            new Figure("redeliver", Metric.REDELIVERED),
            new Figure("ack", Metric.ACKNOWLEDGED));

    /** Also of everything that channels add up to. */
    static final List<Figure> OF_CHANNEL = Stream.concat(
                    OF_QUEUE.stream(),
                    Stream.of(
                            new Figure("confirm", Metric.CONFIRMED),
                            new Figure("drop_unroutable", Metric.UNROUTABLE_DROPPED),
                            new Figure("return_unroutable", Metric.UNROUTABLE_RETURNED)))
            .toList();

    static final List<Figure> OF_EXCHANGE =
            List.of(new Figure("publish_in", Metric.RECEIVED), new Figure("publish_out", Metric.ROUTED));

    static final List<Figure> CHURN = List.of(
            new Figure("connection_created", Metric.CONNECTIONS_OPENED),
            new Figure("connection_closed", Metric.CONNECTIONS_CLOSED),
            new Figure("channel_created", Metric.CHANNELS_OPENED),
            new Figure("channel_closed", Metric.CHANNELS_CLOSED),
            new Figure("queue_declared", Metric.QUEUES_DECLARED),
            new Figure("queue_created", Metric.QUEUES_CREATED),
            new Figure("queue_deleted", Metric.QUEUES_DELETED));

    private static final List<Figure> LENGTHS = List.of(
            new Figure("messages", Metric.MESSAGES_READY, Metric.MESSAGES_UNACKNOWLEDGED),
            new Figure("messages_ready", Metric.MESSAGES_READY),
            new Figure("messages_unacknowledged", Metric.MESSAGES_UNACKNOWLEDGED));

    private static final int MAX_STEPS = 1000;
    private static final long MAX_SECONDS = TimeUnit.DAYS.toSeconds(366);

    /** The samples of the last {@code steps} times {@code stepMillis}. */
    private record Window(long steps, long stepMillis) {
        static @Nullable Window of(Query query, String prefix) {
            OptionalLong age = query.number(prefix + "_age", 1, MAX_SECONDS);
            OptionalLong step = query.number(prefix + "_incr", 1, MAX_SECONDS);
            if (age.isEmpty() || step.isEmpty()) {
                return null;
            }
            long steps = Math.max(1, age.getAsLong() / step.getAsLong());
            if (steps > MAX_STEPS) {
                throw ApiException.badRequest(
                        "'%s_age' is more than %d times '%s_incr'".formatted(prefix, MAX_STEPS, prefix));
            }
            return new Window(steps, TimeUnit.SECONDS.toMillis(step.getAsLong()));
        }
    }

    private final boolean enabled;
    private final boolean totalsEnabled;
    private final @Nullable Window ofLengths;
    private final @Nullable Window ofRates;
    private final long lastTickMillis = History.tickOf(SteadyClock.millis());

    Statistics(Query query) {
        enabled = !query.flag("disable_stats");
        totalsEnabled = enabled || query.flag("enable_queue_totals");
        ofLengths = Window.of(query, "lengths");
        ofRates = Window.of(query, "msg_rates");
    }

    boolean areEnabled() {
        return enabled;
    }

    /** Adds how many messages there are. */
    ObjectNode addLengths(ObjectNode json, History history) {
        return totalsEnabled ? add(json, LENGTHS, history, ofLengths) : json;
    }

    /** Adds {@code message_stats}, which RabbitMQ too leaves out until there has been a message. */
    ObjectNode addMessageStats(ObjectNode json, List<Figure> figures, History history) {
        if (enabled && figures.stream().anyMatch(figure -> figure.now(history) != 0)) {
            json.set("message_stats", counters(figures, history));
        }
        return json;
    }

    ObjectNode counters(List<Figure> figures, History history) {
        return add(Json.object(), figures, history, ofRates);
    }

    private ObjectNode add(ObjectNode json, List<Figure> figures, History history, @Nullable Window window) {
        for (Figure figure : figures) {
            json.put(figure.name, figure.now(history));
            if (enabled) {
                ObjectNode details = json.putObject(figure.name + "_details").put("rate", figure.rate(history));
                if (window != null) {
                    addSamples(details, figure, history, window);
                }
            }
        }
        return json;
    }

    /** Newest first. */
    private void addSamples(ObjectNode details, Figure figure, History history, Window window) {
        ArrayNode samples = details.putArray("samples");
        double sum = 0;
        for (long step = 0; step <= window.steps; step++) {
            long millis = lastTickMillis - step * window.stepMillis;
            long value = figure.at(history, millis);
            samples.addObject().put("sample", value).put("timestamp", millis);
            sum += value;
        }
        long spanMillis = window.steps * window.stepMillis;
        long growth = figure.at(history, lastTickMillis) - figure.at(history, lastTickMillis - spanMillis);
        details.put("avg", sum / samples.size()).put("avg_rate", growth * 1000.0 / spanMillis);
    }
}
