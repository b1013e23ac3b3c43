package quarry.fuzz;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** What Jazzer calls. An input's first byte chooses among the targets, and the rest goes to that one. */
public final class Harness {
    private static final List<FuzzTarget> targets = new ArrayList<>();
    private static final Queue<AssertionError> troubleElsewhere = new ConcurrentLinkedQueue<>();

    private Harness() {}

    public static void fuzzerInitialize(String[] targetClasses) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler(
                (thread, thrown) -> troubleElsewhere.add(new AssertionError(thread + " died", thrown)));
        Logger root = Logger.getLogger("");
        Arrays.stream(root.getHandlers()).forEach(root::removeHandler);
        root.setLevel(Level.SEVERE);
        root.addHandler(new ErrorLines());
        for (String name : targetClasses) {
            FuzzTarget target = create(name);
            target.start();
            targets.add(target);
        }
    }

    static FuzzTarget create(String className) throws ReflectiveOperationException {
        return Class.forName(className)
                .asSubclass(FuzzTarget.class)
                .getConstructor()
                .newInstance();
    }

    public static void fuzzerTestOneInput(byte[] input) throws Exception {
        if (input.length > 0) {
            targets.get((input[0] & 0xFF) % targets.size()).accept(Arrays.copyOfRange(input, 1, input.length));
        }
        if (!troubleElsewhere.isEmpty()) {
            throw troubleElsewhere.remove();
        }
    }

    private static final class ErrorLines extends Handler {
        @Override
        public void publish(LogRecord line) {
            if (line.getLevel().intValue() >= Level.SEVERE.intValue()) {
                troubleElsewhere.add(
                        new AssertionError("the log has an error: " + line.getMessage(), line.getThrown()));
            }
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    }
}
