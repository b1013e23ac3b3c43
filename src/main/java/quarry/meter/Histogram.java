package quarry.meter;

import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;

/** Counts values in fixed buckets, in plain fields. One thread at a time records; any may read, a moment behind. */
public final class Histogram {
    /** RabbitMQ's. */
    private static final long[] SIZE_BOUNDS = {
        100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 50_000_000, 100_000_000
    };

    private static final long[] DURATION_BOUNDS = LongStream.of(
                    100, 250, 500, 1000, 2500, 5000, 10_000, 25_000, 50_000, 100_000, 250_000, 1_000_000, 5_000_000)
            .map(TimeUnit.MICROSECONDS::toNanos)
            .toArray();

    private final long[] bounds;
    private final double perUnit;
    private final long[] counts;
    private long sum;

    private Histogram(long[] bounds, double perUnit) {
        this.bounds = bounds;
        this.perUnit = perUnit;
        this.counts = new long[bounds.length + 1];
    }

    public static Histogram ofBytes() {
        return new Histogram(SIZE_BOUNDS, 1);
    }

    /** It records nanoseconds, and is read in seconds. */
    public static Histogram ofNanos() {
        return new Histogram(DURATION_BOUNDS, TimeUnit.SECONDS.toNanos(1));
    }

    public void record(long value) {
        int bucket = 0;
        while (bucket < bounds.length && value > bounds[bucket]) {
            bucket++;
        }
        counts[bucket]++;
        sum += value;
    }

    public Histogram copy() {
        return plus(new Histogram(bounds, perUnit));
    }

    /** A new histogram with the values of both, which must be of one kind. */
    public Histogram plus(Histogram other) {
        Histogram both = new Histogram(bounds, perUnit);
        Arrays.setAll(both.counts, bucket -> counts[bucket] + other.counts[bucket]);
        both.sum = sum + other.sum;
        return both;
    }

    public int bucketCount() {
        return counts.length;
    }

    /** The largest value that counts in a bucket. The last bucket's is infinite. */
    public double boundOf(int bucket) {
        return bucket < bounds.length ? bounds[bucket] / perUnit : Double.POSITIVE_INFINITY;
    }

    public long countIn(int bucket) {
        return counts[bucket];
    }

    public double sum() {
        return sum / perUnit;
    }
}
