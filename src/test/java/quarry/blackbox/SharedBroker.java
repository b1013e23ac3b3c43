package quarry.blackbox;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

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
 * Gives each test a {@link Client} and an {@link Http} of one broker that lives as long as the test run. With
 * {@code -Dbroker.uri=amqp://...} and {@code -Dbroker.http=http://...} that is a broker already running, such as RabbitMQ.
 */
final class SharedBroker implements ParameterResolver, AfterEachCallback {
    static final String URI_PROPERTY = "broker.uri";

    private static final String HTTP_PROPERTY = "broker.http";
    private static final Namespace NAMESPACE = Namespace.create(SharedBroker.class);

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        Class<?> type = parameter.getParameter().getType();
        return type == Client.class || type == Http.class;
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        Store store = context.getStore(NAMESPACE);
        return parameter.getParameter().getType() == Client.class
                ? store.computeIfAbsent(Client.class, key -> new Client(uri(context)), Client.class)
                : store.computeIfAbsent(Http.class, key -> http(context), Http.class);
    }

    @Override
    public void afterEach(ExtensionContext context) throws Exception {
        Client client = context.getStore(NAMESPACE).get(Client.class, Client.class);
        if (client != null) {
            client.deleteWhatItNamed();
        }
        Http http = context.getStore(NAMESPACE).get(Http.class, Http.class);
        if (http != null) {
            http.deleteWhatItCreated();
        }
    }

    private static Http http(ExtensionContext context) {
        String[] login = uri(context).getUserInfo().split(":", 2);
        BrokerProcess own = context.getRoot().getStore(NAMESPACE).get(BrokerProcess.class, BrokerProcess.class);
        if (own != null) {
            return own.http();
        }
        String given = System.getProperty(HTTP_PROPERTY);
        assumeTrue(given != null, "-D" + HTTP_PROPERTY + " is not set");
        return new Http(URI.create(given), login[0], login[1]);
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
            broker.port("STOMP");
            broker.port("MQTT");
            return broker.start().uri();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
