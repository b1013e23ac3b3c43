package quarry.broker.report;

import java.util.Arrays;
import java.util.List;

/**
 * The counts of one thing, now and lately.
 *
 * @param samples oldest first, and never empty. Each holds until the next.
 */
public record History(List<Sample> samples, Sample now) {
    public static final long INTERVAL_MILLIS = 5000;
    public static final History NONE = new History(List.of(Sample.NOTHING), Sample.NOTHING);

    /** The values are in the order of {@link Metric}, without the zeros at the end. */
    @SuppressWarnings({"ArrayRecordComponent", "EnumOrdinal"}) // Samples are many, and never changed.
    public record Sample(long atMillis, long[] values) {
        public static final Sample NOTHING = new Sample(0, new long[0]);

        public static Sample of(long atMillis, long[] values) {
            int length = values.length;
            while (length > 0 && values[length - 1] == 0) {
                length--;
            }
            return new Sample(atMillis, Arrays.copyOf(values, length));
        }

        public long get(Metric metric) {
            return metric.ordinal() < values.length ? values[metric.ordinal()] : 0;
        }

        public Sample at(long millis) {
            return new Sample(millis, values);
        }

        public boolean hasValuesOf(Sample other) {
            return Arrays.equals(values, other.values);
        }

        static Sample sum(long atMillis, List<Sample> parts) {
            long[] sums = new long[Metric.values().length];
            for (Sample part : parts) {
                for (int i = 0; i < Math.min(part.values.length, sums.length); i++) {
                    sums[i] += part.values[i];
                }
            }
            return of(atMillis, sums);
        }
    }

    /** The last time at which samples were taken. */
    public static long tickOf(long millis) {
        return millis - millis % INTERVAL_MILLIS;
    }

    public static History sum(List<History> parts) {
        if (parts.size() <= 1) {
            return parts.isEmpty() ? NONE : parts.get(0);
        }
        List<Sample> samples = parts.stream()
                .flatMap(part -> part.samples.stream())
                .map(Sample::atMillis)
                .distinct()
                .sorted()
                .map(time -> Sample.sum(
                        time, parts.stream().map(part -> part.sampleAt(time)).toList()))
                .toList();
        long nowMillis =
                parts.stream().mapToLong(part -> part.now.atMillis).max().orElseThrow();
        return new History(
                samples, Sample.sum(nowMillis, parts.stream().map(History::now).toList()));
    }

    public long get(Metric metric) {
        return now.get(metric);
    }

    /** For a time before the samples reach, the oldest value that is known. */
    public long get(Metric metric, long atMillis) {
        return (atMillis >= now.atMillis ? now : sampleAt(atMillis)).get(metric);
    }

    /** The change per second over the last five to ten seconds. */
    public double rate(Metric metric) {
        long sinceMillis = tickOf(now.atMillis) - INTERVAL_MILLIS;
        return (get(metric) - get(metric, sinceMillis)) * 1000.0 / (now.atMillis - sinceMillis);
    }

    private Sample sampleAt(long millis) {
        int index = samples.size() - 1;
        while (index > 0 && samples.get(index).atMillis > millis) {
            index--;
        }
        return samples.get(index);
    }
}
