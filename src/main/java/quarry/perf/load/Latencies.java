package quarry.perf.load;

import java.time.Duration;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;
import quarry.perf.client.RunFailure;
import quarry.perf.report.Round;

/** How long after they were due the messages of a round arrived. */
final class Latencies {
    /** A broker counts delays in whole milliseconds, on a clock that it reads now and then. */
    private static final long TOLERATED_EARLINESS_NANOS = Duration.ofMillis(5).toNanos();

    private static final int SIGNIFICANT_DIGITS = 3;

    private final Histogram nanos = new Histogram(SIGNIFICANT_DIGITS);
    private final long delayNanos;

    Latencies(Duration delay) {
        delayNanos = delay.toNanos();
    }

    void record(long plannedNanos, long arrivedNanos) {
        long lateNanos = arrivedNanos - plannedNanos - delayNanos;
        if (lateNanos < -TOLERATED_EARLINESS_NANOS) {
            throw RunFailure.of("early delivery: a message arrived %.1f ms before it was due", -lateNanos / 1e6);
        }
        nanos.recordValue(Math.max(0, lateNanos));
    }

    /** Summarises what was recorded, if anything, and starts afresh. */
    Round.@Nullable Latency take() {
        if (nanos.getTotalCount() == 0) {
            return null;
        }
        Round.Latency latency =
                new Round.Latency(nanos.getValueAtPercentile(50), nanos.getValueAtPercentile(99), nanos.getMaxValue());
        nanos.reset();
        return latency;
    }
}
