package quarry.ctl;

import java.io.IOException;
import quarry.message.FileProblem;

/** Ends a verb with one line for the user. The line never holds a password. */
public final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    final Exit exit;
    public final String reason;

    Failure(Exit exit, String reason) {
        super(reason);
        this.exit = exit;
        this.reason = reason;
    }

    static Failure toRead(Object source, IOException cause) {
        return Exit.FILE.because("cannot read " + source + ": " + FileProblem.of(cause));
    }

    static Failure toWrite(Object target, IOException cause) {
        return Exit.FILE.because("cannot write " + target + ": " + FileProblem.of(cause));
    }
}
