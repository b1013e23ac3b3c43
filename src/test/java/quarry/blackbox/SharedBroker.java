package quarry.blackbox;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ExtensionContext.Store;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives each test a {@link Client} of one broker that lives as long as the test run. With
 * {@code -Dbroker.uri=amqp://...} that is a broker already running, such as RabbitMQ.
 */
final class SharedBroker implements ParameterResolver, AfterEachCallback {
    static final String URI_PROPERTY = "broker.uri";

    private static final Namespace NAMESPACE = Namespace.create(SharedBroker.class);

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Client.class;
    }

    @Override
    public Client resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return context.getStore(NAMESPACE).computeIfAbsent(Client.class, key -> new Client(uri(context)), Client.class);
    }

    @Override
    public void afterEach(ExtensionContext context) throws Exception {
        Client client = context.getStore(NAMESPACE).get(Client.class, Client.class);
        if (client != null) {
            client.deleteWhatItNamed();
        }
    }

    private static URI uri(ExtensionContext context) {
        String given = System.getProperty(URI_PROPERTY);
        if (given != null) {
            return URI.create(given);
        }
        Store store = context.getRoot().getStore(NAMESPACE);
        return store.computeIfAbsent(URI.class, key -> start(store), URI.class);
    }

    private static URI start(Store closedAfterTheRun) {
        try {
            var broker = new BrokerProcess();
            closedAfterTheRun.put(BrokerProcess.class, broker);
            return broker.start().uri();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
