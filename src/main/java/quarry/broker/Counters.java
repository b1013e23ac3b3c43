package quarry.broker;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import quarry.broker.report.History;
import quarry.broker.report.Metric;

/** What one loop counts for one thing, and some of the recent values. Only that loop writes. */
@SuppressWarnings("EnumOrdinal") // An array keeps counting as cheap as a field.
final class Counters {
    private static final int METRICS = Metric.values().length;
    private static final long MINUTE_MILLIS = 60_000;

    /** How far back every sample is kept, and how far one a minute. */
    enum Retention {
        RATE(2 * History.INTERVAL_MILLIS, 0),
        SHORT(MINUTE_MILLIS, 10 * MINUTE_MILLIS),
        LONG(10 * MINUTE_MILLIS, 60 * MINUTE_MILLIS);

        private final long fineMillis;
        private final long coarseMillis;

        Retention(long fineMillis, long coarseMillis) {
            this.fineMillis = fineMillis;
            this.coarseMillis = coarseMillis;
        }

        /** A sample holds until the next one, so it is that one's time which decides. */
        private boolean keeps(History.Sample sample, History.Sample next, long nowMillis) {
            long age = nowMillis - next.atMillis();
            return age < fineMillis
                    || (age < coarseMillis
                            && Math.floorDiv(sample.atMillis() - 1, MINUTE_MILLIS)
                                    != Math.floorDiv(next.atMillis() - 1, MINUTE_MILLIS));
        }
    }

    private final long[] values = new long[METRICS];
    private final @Nullable Counters total;
    private final @Nullable Counters ofProtocol;
    private final Retention retention;

    /** Replaced, never changed. What does not change gets no new sample, so idle things cost next to nothing. */
    private List<History.Sample> samples = List.of(History.Sample.NOTHING);

    private History.@Nullable Sample current = History.Sample.NOTHING;

    /** Everything counted here also counts towards {@code total}. */
    Counters(@Nullable Counters total, Retention retention) {
        this(total, null, retention);
    }

    /** A channel's counts have a second total, which cuts across the vhosts. */
    Counters(@Nullable Counters total, @Nullable Counters ofProtocol, Retention retention) {
        this.total = total;
        this.ofProtocol = ofProtocol;
        this.retention = retention;
    }

    void add(Metric metric, long amount) {
        for (Counters level = this; level != null && amount != 0; level = level.total) {
            level.values[metric.ordinal()] += amount;
            level.current = null;
        }
        if (ofProtocol != null) {
            ofProtocol.add(metric, amount);
        }
    }

    void addDeliveries(Metric kind, int count, int redelivered) {
        add(Metric.DELIVERED, count);
        add(kind, count);
        add(Metric.REDELIVERED, redelivered);
    }

    /** For any thread, which may be a moment behind. */
    long get(Metric metric) {
        return values[metric.ordinal()];
    }

    void sample(long tickMillis) {
        History.Sample now = current().at(tickMillis);
        boolean changed = !now.hasValuesOf(samples.get(samples.size() - 1));
        if (!changed && samples.size() == 1) {
            return;
        }
        List<History.Sample> kept = new ArrayList<>(samples.size() + 1);
        for (int i = 0; i < samples.size(); i++) {
            History.Sample next = i + 1 < samples.size() ? samples.get(i + 1) : now;
            // The clock may have been adjusted back.
            if (samples.get(i).atMillis() < tickMillis && retention.keeps(samples.get(i), next, tickMillis)) {
                kept.add(samples.get(i));
            }
        }
        if (changed || kept.isEmpty()) {
            kept.add(now);
        }
        samples = kept;
    }

    History.Sample current() {
        if (current == null) {
            current = History.Sample.of(0, values);
        }
        return current;
    }

    History history(long nowMillis) {
        return new History(samples, current().at(nowMillis));
    }
}
