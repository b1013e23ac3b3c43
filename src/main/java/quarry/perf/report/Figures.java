package quarry.perf.report;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Numbers as people read them, in ASCII and the same in every locale. */
final class Figures {
    static final String ABSENT = "-";

    private Figures() {}

    static String rate(double perSecond) {
        return String.format(Locale.ROOT, "%,.0f/s", perSecond);
    }

    static String millis(double nanos) {
        return String.format(Locale.ROOT, "%,.2f ms", nanos / 1e6);
    }

    static String micros(@Nullable Double nanos) {
        return nanos == null ? ABSENT : String.format(Locale.ROOT, "%,.2f", nanos / 1e3);
    }

    static String kilobytes(double bytes) {
        return String.format(Locale.ROOT, "%,.1f KB", bytes / 1e3);
    }

    static String ratio(double ratio) {
        return String.format(Locale.ROOT, "%.1fx", ratio);
    }
}
