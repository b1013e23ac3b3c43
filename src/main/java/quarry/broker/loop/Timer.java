package quarry.broker.loop;

import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs an action on its loop no later than asked. It may run earlier, which saves moving it for every message. */
public final class Timer {
    /** Deadlines are checked this often at least, since the time of day drifts against the monotonic clock. */
    private static final long MAX_WAIT_MILLIS = 60_000;

    private final Loop loop;
    private final Runnable action;
    private @Nullable ScheduledFuture<?> pending;
    private long dueNanos;

    public Timer(Loop loop, Runnable action) {
        this.loop = loop;
        this.action = action;
    }

    public void runBy(long epochMillis) {
        long waitMillis = Math.min(epochMillis - loop.nowMillis(), MAX_WAIT_MILLIS);
        runWithin(TimeUnit.MILLISECONDS.toNanos(Math.max(waitMillis, 0)));
    }

    public void runWithin(long nanos) {
        long due = System.nanoTime() + nanos;
        if (pending == null || pending.isDone() || due - dueNanos < 0) {
            cancel();
            dueNanos = due;
            pending = loop.schedule(nanos, TimeUnit.NANOSECONDS, action);
        }
    }

    public void cancel() {
        if (pending != null) {
            pending.cancel(false);
            pending = null;
        }
    }
}
