package quarry.broker;

import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.UnaryOperator;
import quarry.amqp.Amqp;
import quarry.net.Port;
import quarry.plugin.host.Plugins;
import quarry.protocol.OpenPort;
import quarry.store.Store;
import quarry.store.rocks.RocksStore;

/** A broker in the test's own process, for what cannot be reached through its ports. */
public final class EmbeddedBroker implements AutoCloseable {
    public interface Starter {
        Future<Broker> start(Vertx vertx, Store store, BrokerSettings settings);
    }

    public final Broker broker;

    private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(3));
    private final RocksStore store;
    private final OpenPort listener;

    public EmbeddedBroker(Path folder) {
        this(folder, UnaryOperator.identity());
    }

    /** {@code wrapper} may stand between the broker and its store. */
    public EmbeddedBroker(Path folder, UnaryOperator<Store> wrapper) {
        this(folder, (vertx, store, settings) -> Broker.start(vertx, wrapper.apply(store), settings));
    }

    public EmbeddedBroker(Path folder, Starter starter) {
        store = RocksStore.open(folder, failure -> {
            throw failure;
        });
        broker = await(starter.start(
                vertx,
                store,
                new BrokerSettings("quarry@localhost", "guest", "guest", 1 << 20, 1 << 20, Plugins.NONE)));
        listener = await(OpenPort.start(broker, new Amqp(broker), Port.plain("127.0.0.1", 0)));
    }

    /** For a starter in another package that wants to see the node. */
    public static Arrangement alone(Node node) {
        return new Alone(node);
    }

    static <T> T await(Future<T> future) {
        return future.toCompletionStage()
                .toCompletableFuture()
                .orTimeout(30, TimeUnit.SECONDS)
                .join();
    }

    public Connection connect() throws IOException, TimeoutException {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost("127.0.0.1");
        factory.setPort(listener.port());
        factory.setAutomaticRecoveryEnabled(false);
        return factory.newConnection();
    }

    @Override
    public void close() {
        await(listener.stop());
        await(broker.stop());
        store.close();
        await(vertx.close());
    }
}
