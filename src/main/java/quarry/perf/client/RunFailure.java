package quarry.perf.client;

import java.io.IOException;
import java.util.Locale;

/** Ends a run. Its message is all that the user sees. */
public class RunFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    public RunFailure(String message) {
        super(message);
    }

    RunFailure(String problem, IOException cause) {
        super(problem + ": " + cause.getMessage(), cause);
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
    public static RunFailure of(String format, Object... arguments) {
        return new RunFailure(String.format(Locale.ROOT, format, arguments));
    }

    /** The broker is connected but has stopped doing anything. */
    public static final class Stall extends RunFailure {
        private static final long serialVersionUID = 1;

        Stall(String message) {
            super(message);
        }
    }
}
