package quarry.broker;

/** One loop's share of each metric. Only that loop writes; a reader elsewhere may be a moment behind. */
@SuppressWarnings("EnumOrdinal") // An array keeps counting as cheap as a field.
final class Counters {
    private final long[] values = new long[Metric.values().length];

    void add(Metric metric, long amount) {
        values[metric.ordinal()] += amount;
    }

    long get(Metric metric) {
        return values[metric.ordinal()];
    }
}
