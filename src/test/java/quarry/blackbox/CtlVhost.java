package quarry.blackbox;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.UUID;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ExtensionContext.Store;
import quarry.ctl.Ctl;

/**
 * A vhost and a user for one test of {@code quarry ctl}, with names that need escaping. These tests share a broker of
 * their own, since some verbs reach every vhost.
 */
final class CtlVhost implements BeforeEachCallback, AfterEachCallback {
    private static final String ODD = "a/b %2F+队列;?#..";

    final String name = "vhost " + ODD + UUID.randomUUID();
    final String user = "user " + ODD + UUID.randomUUID();
    final String password = "pass:wörd $1";

    URI url;

    /** As the administrator, with no option. */
    Ctl plain;

    /** As the administrator, in this vhost, printing rows and nothing else. */
    Ctl ctl;

    /** As the user, who may do anything in this vhost and has no tag. */
    Client client;

    private record Running(URI http, URI amqp) {}

    @Override
    public void beforeEach(ExtensionContext context) {
        Store store = context.getRoot().getStore(Namespace.create(CtlVhost.class));
        Running broker = store.computeIfAbsent(Running.class, key -> start(store), Running.class);
        url = broker.http();
        plain = Ctl.at(url);
        ctl = plain.withOptions("-s", "-p", name);
        ctl.ok("add_vhost", name);
        ctl.ok("add_user", user, password);
        ctl.ok("set_permissions", user, ".*", ".*", ".*");
        ctl.ok("set_permissions", "guest", ".*", ".*", ".*");
        client = new Client(broker.amqp(), login -> {
            login.setUsername(user);
            login.setPassword(password);
            login.setVirtualHost(name);
        });
    }

    @Override
    public void afterEach(ExtensionContext context) {
        client.close();
        ctl.ok("delete_vhost", name);
        ctl.ok("delete_user", user);
    }

    private static Running start(Store closedAfterTheRun) {
        try {
            var broker = new BrokerProcess();
            closedAfterTheRun.put(BrokerProcess.class, broker);
            return new Running(broker.httpUri(), broker.start().uri());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
