package quarry.broker;

import io.vertx.core.Future;
import java.net.InetAddress;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;
import quarry.message.BrokerException;
import quarry.message.LogText;
import quarry.message.ReplyCode;
import quarry.message.ShortString;
import quarry.topology.User;

/**
 * Checks logins, for every protocol and any thread. Failures are slowed per address and user name. Once there have been a
 * few, a right password waits as well, or its quick answer would tell a guesser not to wait for the others. Nobody is
 * ever locked out.
 */
final class Logins {
    private static final Logger LOG = Logger.getLogger(Logins.class);

    /** Everybody knows this user's password, so it is for this machine only. */
    private static final String LOOPBACK_USER = "guest";

    private static final long FIRST_DELAY_MILLIS = 125;
    private static final int MAX_DOUBLINGS = 4;
    private static final int FAILURES_THAT_SLOW_SUCCESS = 3;
    private static final long MEMORY_NANOS = TimeUnit.MINUTES.toNanos(1);

    /** Past this, the source that failed longest ago is forgotten. */
    private static final int MAX_SOURCES = 10_000;

    private record Source(InetAddress peer, String user) {
        static Source of(InetAddress peer, String name) {
            return new Source(peer, ShortString.abbreviating(name).toString());
        }
    }

    private record Failures(int count, long lastNanos) {}

    private final Node node;
    private final Backends backends;
    private final Map<Source, Failures> failures = new LinkedHashMap<>();

    Logins(Node node) {
        this.node = node;
        this.backends = new Backends(node);
    }

    Future<User> logIn(String name, byte[] password, InetAddress peer) {
        Source source = Source.of(peer, name);
        return backends.prove(name, password, peer)
                .compose(
                        user -> admit(source, user.orElse(null)),
                        failure -> refuse(source, " - " + failure.getMessage()));
    }

    Future<User> identify(String name, InetAddress peer) {
        return admit(Source.of(peer, name), node.schema().accounts().findUser(name));
    }

    private Future<User> admit(Source source, @Nullable User user) {
        if (user == null) {
            return refuse(source, " - invalid credentials");
        }
        if (user.name().equals(LOOPBACK_USER) && !source.peer.isLoopbackAddress()) {
            return refuse(source, " can only connect via localhost");
        }
        int earlier = takeFailures(source);
        return earlier < FAILURES_THAT_SLOW_SUCCESS
                ? Future.succeededFuture(user)
                : pause(earlier + 1).map(user);
    }

    private Future<User> refuse(Source source, String why) {
        String reason = "user '" + source.user + "'" + why;
        LOG.warn(LogText.of("A login from " + source.peer.getHostAddress() + " is refused: " + reason));
        node.events.announce(
                "user.authentication.failure", "name", source.user, "peer_host", source.peer.getHostAddress());
        return pause(addFailure(source))
                .compose(paused -> Future.failedFuture(new BrokerException(ReplyCode.ACCESS_REFUSED, reason)));
    }

    private synchronized int takeFailures(Source source) {
        Failures earlier = failures.remove(source);
        return earlier == null || System.nanoTime() - earlier.lastNanos > MEMORY_NANOS ? 0 : earlier.count;
    }

    private synchronized int addFailure(Source source) {
        int count = Math.min(takeFailures(source), MAX_DOUBLINGS) + 1;
        failures.put(source, new Failures(count, System.nanoTime()));
        if (failures.size() > MAX_SOURCES) {
            failures.remove(failures.keySet().iterator().next());
        }
        return count;
    }

    private Future<Void> pause(int failureCount) {
        return node.loops.currentOrFirst().after(FIRST_DELAY_MILLIS << Math.min(failureCount - 1, MAX_DOUBLINGS));
    }
}
