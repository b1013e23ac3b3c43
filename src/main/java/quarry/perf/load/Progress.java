package quarry.perf.load;

import java.io.PrintWriter;
import java.util.Locale;

/** Says once a second how fast the work goes. */
final class Progress {
    private static final long INTERVAL_NANOS = 1_000_000_000;

    private final PrintWriter out;
    private final String stage;
    private final long completedAtStart;
    private long shownAtNanos = System.nanoTime();
    private long shown;

    Progress(PrintWriter out, String stage, Workload workload) {
        this.out = out;
        this.stage = stage;
        completedAtStart = workload.completed();
    }

    void update(long nowNanos, Workload workload) {
        if (nowNanos - shownAtNanos >= INTERVAL_NANOS) {
            long completed = workload.completed() - completedAtStart;
            double rate = (completed - shown) * 1e9 / (nowNanos - shownAtNanos);
            out.printf(Locale.ROOT, "%s: %,.0f %s/s, %,d so far%n", stage, rate, workload.unit(), completed);
            out.flush();
            shownAtNanos = nowNanos;
            shown = completed;
        }
    }
}
