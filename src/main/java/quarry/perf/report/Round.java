package quarry.perf.report;

import org.jspecify.annotations.Nullable;

/** What one round measured. A figure that was not measured is null. */
public record Round(
        long count,
        long elapsedNanos,
        @Nullable Long brokerCpuNanos,
        @Nullable Long clientCpuNanos,
        @Nullable Long brokerGrowthBytes,
        @Nullable Latency latency) {

    public record Latency(long p50Nanos, long p99Nanos, long maxNanos) {}

    double rate() {
        return count * 1e9 / elapsedNanos;
    }

    double p99Nanos() {
        return latency == null ? Double.NaN : (double) latency.p99Nanos();
    }

    double brokerGrowthBytesEach() {
        return brokerGrowthBytes == null ? Double.NaN : (double) brokerGrowthBytes / count;
    }

    @Nullable
    Double brokerCpuNanosEach() {
        return each(brokerCpuNanos);
    }

    @Nullable
    Double clientCpuNanosEach() {
        return each(clientCpuNanos);
    }

    private @Nullable Double each(@Nullable Long total) {
        return total == null || count == 0 ? null : (double) total / count;
    }
}
