package quarry.server;

import io.quarkus.runtime.util.ExceptionUtil;
import io.smallrye.config.ConfigValidationException;
import java.net.UnknownHostException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import quarry.cluster.ClusterException;
import quarry.store.StoreException;

/** Says in one line why the broker did not start. Quarkus names what failed only in its messages, so those are read. */
final class StartupFailure {
    private static final Pattern BAD_VALUE = Pattern.compile(
            "property (quarry\\.[a-z-]+) .*?(?:whilst being converted (.*)|empty String.*)", Pattern.DOTALL);
    private static final Pattern METRICS_PORT_REFUSED =
            Pattern.compile("Unable to start the management interface on (.*)", Pattern.DOTALL);

    private StartupFailure() {}

    /** Returns nothing for a failure that is not the user's to put right, whose stack trace is wanted. */
    static Optional<String> explain(Throwable failure) {
        return Stream.iterate(failure, cause -> cause != null, Throwable::getCause)
                .flatMap(cause -> Stream.ofNullable(explanationOf(cause)))
                .findFirst()
                .map(line -> line.replaceAll("\\p{Cntrl}+", " "));
    }

    static String cannotListen(String purpose, String address, Throwable failure) {
        Throwable cause = ExceptionUtil.getRootCause(failure);
        String reason = cause instanceof UnknownHostException
                ? "unknown host"
                : String.valueOf(cause.getMessage()).replaceFirst("^bind\\(\\.\\.\\) failed.*?: ", "");
        return "cannot listen for " + purpose + " on " + address + ": " + reason;
    }

    private static @Nullable String explanationOf(Throwable cause) {
        if (cause instanceof StartupException || cause instanceof StoreException || cause instanceof ClusterException) {
            return cause.getMessage();
        }
        if (cause instanceof ConfigValidationException invalid) {
            return badSettings(invalid);
        }
        Matcher refused = METRICS_PORT_REFUSED.matcher(String.valueOf(cause.getMessage()));
        // Quarkus stands a negative number in for port 0.
        return refused.matches()
                ? cannotListen("metrics", refused.group(1).replaceFirst(":-\\d+$", ":0"), cause)
                : null;
    }

    /** A bad setting also spoils the Quarkus properties that follow it, which the user never set. */
    private static String badSettings(ConfigValidationException invalid) {
        String ours = IntStream.range(0, invalid.getProblemCount())
                .mapToObj(i -> BAD_VALUE.matcher(invalid.getProblem(i).getMessage()))
                .filter(Matcher::find)
                .map(problem -> SettingNames.variableOf(problem.group(1)) + " "
                        + (problem.group(2) == null ? "must not be empty" : problem.group(2)))
                .sorted()
                .collect(Collectors.joining("; "));
        return ours.isEmpty() ? invalid.getProblem(0).getMessage() : ours;
    }
}
