package quarry.meter;

import java.time.Instant;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The time of day, without jumps. It starts at the system's, runs with the monotonic clock, and follows a system clock
 * that was set by running a hundredth faster or slower. So setting that clock expires no message, queue or delivery.
 */
public final class SteadyClock {
    private static final int MAX_DRIFT_DIVISOR = 100;
    private static final long ADJUSTMENT_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long NOTABLE_NANOS = TimeUnit.SECONDS.toNanos(5);

    /** The offset leads from the monotonic clock to this one, and the error on to the system's. */
    private record Adjustment(long atNanos, long offsetNanos, long errorNanos) {}

    /** Null until the first use, so that a native executable does not start at the time of its build. */
    private static volatile @Nullable Adjustment last;

    private SteadyClock() {}

    /** Since 1970. For any thread. */
    public static long millis() {
        long nowNanos = System.nanoTime();
        Adjustment known = last;
        Adjustment current = known == null || nowNanos - known.atNanos > ADJUSTMENT_NANOS ? adjust() : known;
        return TimeUnit.NANOSECONDS.toMillis(nowNanos + current.offsetNanos);
    }

    private static synchronized Adjustment adjust() {
        Instant system = Instant.now();
        long nowNanos = System.nanoTime();
        long wanted = TimeUnit.SECONDS.toNanos(system.getEpochSecond()) + system.getNano() - nowNanos;
        Adjustment before = last == null ? new Adjustment(nowNanos, wanted, 0) : last;
        long error = wanted - before.offsetNanos;
        if (Math.abs(error - before.errorNanos) > NOTABLE_NANOS) {
            Logger.getLogger(SteadyClock.class)
                    .warnf(
                            "The system clock was set, and is %+d s from the broker's, which follows it by 36 s an hour"
                                    + " or at a restart",
                            TimeUnit.NANOSECONDS.toSeconds(error));
        }
        long maxStep = (nowNanos - before.atNanos) / MAX_DRIFT_DIVISOR;
        long step = Math.max(-maxStep, Math.min(error, maxStep));
        Adjustment next = new Adjustment(nowNanos, before.offsetNanos + step, error - step);
        last = next;
        return next;
    }
}
