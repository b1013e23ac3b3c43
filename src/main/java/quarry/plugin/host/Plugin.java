package quarry.plugin.host;

import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jboss.logging.Logger;
import quarry.message.BrokerException;
import quarry.message.LogText;

/** One plugin, which is called only through here. For any thread. */
public final class Plugin<T> {
    private static final Logger LOG = Logger.getLogger(Plugin.class);

    public interface Call<T, R> {
        R on(T plugin) throws Exception;
    }

    private final T instance;
    private final Map<String, LogThrottle> throttles = new ConcurrentHashMap<>();

    public Plugin(T instance) {
        this.instance = instance;
    }

    /**
     * Turns whatever the plugin throws, and a null result, into a log line and a {@code BrokerException}.
     *
     * @param task a constant that completes "the plugin failed to"
     */
    public <R> R call(String task, Call<T, R> call) {
        try {
            return Objects.requireNonNull(call.on(instance), "it returned null");
        } catch (Throwable thrown) {
            throw failure(task, thrown);
        }
    }

    /** A client is told what a plugin meant it to hear. The text of any other exception may hold a secret. */
    public BrokerException failure(String task, Throwable thrown) {
        if (thrown instanceof BrokerException refusal) {
            throttleOf("refused " + task)
                    .log(note -> LOG.info(LogText.of(this + " refused to " + task + ": " + refusal.reason() + note)));
            return BrokerException.preconditionFailed(refusal.reason());
        }
        // The exception's text may quote a client, so the log gets the trace without it.
        Throwable trace = new Throwable("the plugin's trace");
        trace.setStackTrace(thrown.getStackTrace());
        throttleOf(task).log(note -> LOG.error(LogText.of(this + " failed to " + task + ": " + thrown + note), trace));
        return BrokerException.preconditionFailed(this + " failed to " + task + "; see the broker's log");
    }

    private LogThrottle throttleOf(String event) {
        return throttles.computeIfAbsent(event, unused -> new LogThrottle());
    }

    @Override
    public String toString() {
        return "plugin " + instance.getClass().getName();
    }
}
