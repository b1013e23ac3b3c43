package quarry.perf.load;

import java.util.concurrent.locks.LockSupport;
import quarry.perf.client.EventLoop;

/**
 * Wakes the event loop whenever a paced message is due. A selector can only wait for whole milliseconds, and spinning
 * would take a core from the broker, so this thread does the sleeping and nothing else.
 */
final class Metronome implements AutoCloseable {
    /** Above this rate, several messages share a beat. */
    private static final int MAX_BEATS_PER_SECOND = 20_000;

    /** Linux ends a sleep up to this much late, and usually does. */
    private static final long TIMER_SLACK_NANOS = 50_000;

    private final Thread thread;
    private volatile long beatNanos;

    Metronome(Plan plan, EventLoop loop) {
        beatNanos = plan.startNanos();
        thread = new Thread(() -> beat(plan, loop), "metronome");
        thread.setDaemon(true);
        if (plan.rate() > 0) {
            thread.start();
        }
    }

    private void beat(Plan plan, EventLoop loop) {
        long messagesPerBeat = (plan.rate() - 1L) / MAX_BEATS_PER_SECOND + 1;
        for (long index = 0; !Thread.currentThread().isInterrupted(); index += messagesPerBeat) {
            long dueNanos = plan.dueNanos(index, 0);
            long sleepNanos = dueNanos - System.nanoTime();
            if (sleepNanos > 0) {
                LockSupport.parkNanos(Math.max(1, sleepNanos - TIMER_SLACK_NANOS));
            }
            beatNanos = dueNanos;
            loop.wakeUp();
        }
    }

    /** Whether the last beat came early, so that the loop must stay awake for the moment that remains. */
    boolean isEarly(long nowNanos) {
        long earlyNanos = beatNanos - nowNanos;
        return earlyNanos > 0 && earlyNanos <= 2 * TIMER_SLACK_NANOS;
    }

    @Override
    public void close() {
        thread.interrupt();
    }
}
