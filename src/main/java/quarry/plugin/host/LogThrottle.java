package quarry.plugin.host;

import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Keeps a failure that every message meets from filling the log. */
public final class LogThrottle {
    private static final long INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(10);

    private long loggedAtNanos = System.nanoTime() - INTERVAL_NANOS;
    private long unlogged;

    /** The writer is given an ending for its line, which counts the lines that were left out. */
    public synchronized void log(Consumer<String> writer) {
        if (System.nanoTime() - loggedAtNanos < INTERVAL_NANOS) {
            unlogged++;
            return;
        }
        writer.accept(unlogged == 0 ? "" : " (and " + unlogged + " more times since the last such line)");
        loggedAtNanos = System.nanoTime();
        unlogged = 0;
    }
}
