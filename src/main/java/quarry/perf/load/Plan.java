package quarry.perf.load;

/**
 * What one round does: up to {@code count} operations within {@code durationNanos}, at {@code rate} a second or, if
 * that is 0, as fast as it can.
 */
record Plan(long startNanos, long durationNanos, long count, int rate) {
    private static final double NANOS_PER_SECOND = 1e9;

    static Plan ofSeconds(double seconds, int rate) {
        return new Plan(System.nanoTime(), (long) (seconds * NANOS_PER_SECOND), Long.MAX_VALUE, rate);
    }

    static Plan ofCount(long count, int rate) {
        return new Plan(System.nanoTime(), Long.MAX_VALUE, count, rate);
    }

    Plan startingNow() {
        return new Plan(System.nanoTime(), durationNanos, count, rate);
    }

    /** When an operation should start. With a rate this does not slip, so a stall counts against all that it held up. */
    long dueNanos(long index, long nowNanos) {
        return rate == 0 ? nowNanos : startNanos + (long) (index * NANOS_PER_SECOND / rate);
    }

    boolean includes(long index, long nowNanos) {
        return index < count && dueNanos(index, nowNanos) - startNanos < durationNanos;
    }
}
