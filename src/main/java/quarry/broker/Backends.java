package quarry.broker;

import io.netty.util.concurrent.DefaultThreadFactory;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.net.InetAddress;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import quarry.broker.loop.Loop;
import quarry.message.BrokerException;
import quarry.plugin.AuthenticationBackend;
import quarry.plugin.AuthenticationBackend.ExternalUser;
import quarry.plugin.AuthenticationBackend.StoredUser;
import quarry.plugin.AuthenticationBackend.Verdict;
import quarry.plugin.host.Plugin;
import quarry.topology.NamePattern;
import quarry.topology.Permission;
import quarry.topology.User;

/** Asks the authentication back ends in turn whom a password proves: the user store, and then the plugins. */
final class Backends {
    private static final String TASK = "judge a login";

    /** Less than RabbitMQ's Java client waits for an answer, so that it hears of the refusal. */
    private static final long TIMEOUT_SECONDS = 4;

    /** With every thread busy, so many logins wait, and more are refused. */
    private static final int MAX_WAITING = 1024;

    private static final int MAX_THREADS = 16;

    private interface Login extends Plugin.Call<AuthenticationBackend, Optional<User>> {}

    private final Node node;
    private final List<Plugin<AuthenticationBackend>> plugins;
    private @Nullable ThreadPoolExecutor threads;

    Backends(Node node) {
        this.node = node;
        this.plugins = node.plugins.backends();
    }

    /** For any thread. On an event loop, the result completes there. It fails if a plugin does. */
    Future<Optional<User>> prove(String user, byte[] password, InetAddress peer) {
        // The store never blocks, so its users log in even while a plugin hangs.
        Optional<User> stored = userOf(user, node.schema().accounts().authenticate(user, password, peer));
        // Directories take an empty password for an anonymous login, and report success.
        return stored.isPresent() || password.length == 0
                ? Future.succeededFuture(stored)
                : askFrom(0, backend -> userOf(user, backend.authenticate(user, password.clone(), peer)));
    }

    private Future<Optional<User>> askFrom(int index, Login login) {
        return index == plugins.size()
                ? Future.succeededFuture(Optional.empty())
                : ask(plugins.get(index), login)
                        .compose(user -> user.isPresent() ? Future.succeededFuture(user) : askFrom(index + 1, login));
    }

    private Future<Optional<User>> ask(Plugin<AuthenticationBackend> plugin, Login login) {
        Promise<Optional<User>> answer = Promise.promise();
        Loop loop = node.loops.currentOrFirst();
        try {
            var running = threads().submit(() -> judge(plugin, login, answer));
            var timeout = loop.schedule(TIMEOUT_SECONDS, TimeUnit.SECONDS, () -> {
                answer.tryFail(plugin.failure(TASK, new TimeoutException("no answer in " + TIMEOUT_SECONDS + " s")));
                running.cancel(true);
            });
            answer.future().onComplete(done -> timeout.cancel(false));
        } catch (RejectedExecutionException full) {
            answer.fail(plugin.failure(TASK, new TimeoutException(MAX_WAITING + " logins are waiting for it")));
        }
        return loop.resume(answer.future());
    }

    private void judge(Plugin<AuthenticationBackend> plugin, Login login, Promise<Optional<User>> answer) {
        try {
            answer.tryComplete(plugin.call(TASK, login));
        } catch (BrokerException failure) {
            answer.tryFail(failure);
        }
    }

    private Optional<User> userOf(String name, Verdict verdict) {
        if (verdict instanceof ExternalUser external) {
            List<Permission> grants = external.grants().stream()
                    .map(grant -> new Permission(
                            grant.vhost(),
                            name,
                            new NamePattern(grant.configure()),
                            new NamePattern(grant.write()),
                            new NamePattern(grant.read())))
                    .toList();
            return Optional.of(User.external(name, external.tags(), grants));
        }
        return verdict instanceof StoredUser
                ? Optional.ofNullable(node.schema().accounts().findUser(name))
                : Optional.empty();
    }

    private synchronized ThreadPoolExecutor threads() {
        if (threads == null) {
            threads = new ThreadPoolExecutor(
                    MAX_THREADS,
                    MAX_THREADS,
                    1,
                    TimeUnit.MINUTES,
                    new LinkedBlockingQueue<>(MAX_WAITING),
                    new DefaultThreadFactory("quarry-login", true));
            threads.allowCoreThreadTimeOut(true);
        }
        return threads;
    }
}
