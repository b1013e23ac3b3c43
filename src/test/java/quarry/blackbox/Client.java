package quarry.blackbox;

import static com.rabbitmq.client.MessageProperties.MINIMAL_PERSISTENT_BASIC;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.GetResponse;
import com.rabbitmq.client.impl.DefaultExceptionHandler;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.assertj.core.api.ThrowingConsumer;
import org.awaitility.core.ConditionFactory;

/** One test's connections to a broker, and the steps that most tests share. */
final class Client implements AutoCloseable {
    /** How long anything that should happen may take on a busy machine. */
    static final Duration PATIENCE = Duration.ofSeconds(30);

    private static final int PATIENCE_MILLIS = (int) PATIENCE.toMillis();

    private final URI uri;
    private final ConnectionFactory factory = new ConnectionFactory();
    private final List<Runnable> disconnects = new CopyOnWriteArrayList<>();
    private final List<String> names = new CopyOnWriteArrayList<>();
    private Connection connection;
    private Channel channel;

    Client(URI uri) {
        this.uri = uri;
        try {
            factory.setUri(uri);
        } catch (URISyntaxException | GeneralSecurityException e) {
            throw new IllegalArgumentException("not an AMQP URI: " + uri, e);
        }
        factory.setAutomaticRecoveryEnabled(false);
        factory.setChannelRpcTimeout(PATIENCE_MILLIS);
        factory.setExceptionHandler(new DefaultExceptionHandler() {
            @Override
            public void handleUnexpectedConnectionDriverException(Connection lost, Throwable cause) {
                // Tests cut connections on purpose; one that is lost by accident fails its next call.
            }
        });
    }

    /** For names that the client library does not read back from a URI. */
    Client(URI uri, Consumer<ConnectionFactory> login) {
        this(uri);
        login.accept(factory);
    }

    static ConditionFactory eventually() {
        return await().atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .pollInSameThread();
    }

    URI uri() {
        return uri;
    }

    Connection connect() throws IOException, TimeoutException {
        return connect(settings -> {});
    }

    Connection connect(Consumer<ConnectionFactory> adjustment) throws IOException, TimeoutException {
        ConnectionFactory adjusted = factory.clone();
        adjustment.accept(adjusted);
        Connection opened = adjusted.newConnection();
        disconnects.add(() -> opened.abort(PATIENCE_MILLIS));
        return opened;
    }

    /** A socket on which nothing has been sent yet. */
    Wire socket() throws IOException {
        var wire = new Wire(factory);
        disconnects.add(wire::close);
        return wire;
    }

    /** A raw connection with channel 1 open. */
    Wire wire() throws IOException {
        return socket().open(Wire.FRAME_MAX, 0);
    }

    /** A new channel on this client's main connection, which is never reopened: a test fails if it is lost. */
    Channel newChannel() throws IOException, TimeoutException {
        if (connection == null) {
            connection = connect();
        }
        return connection.createChannel();
    }

    /** The channel, in confirm mode, that the steps below use. */
    Channel channel() throws IOException, TimeoutException {
        if (channel == null) {
            channel = newChannel();
            channel.confirmSelect();
        }
        return channel;
    }

    /** An unused name for a queue or an exchange. */
    String name() {
        String name = "test-" + UUID.randomUUID();
        names.add(name);
        return name;
    }

    /** Declares a durable queue that holds the given persistent messages. */
    String queue(String... bodies) throws Exception {
        String queue = channel().queueDeclare(name(), true, false, false, null).getQueue();
        publish("", queue, bodies);
        return queue;
    }

    /** Declares a durable exchange. */
    String exchange(String type) throws Exception {
        String exchange = name();
        channel().exchangeDeclare(exchange, type, true);
        return exchange;
    }

    /** Publishes persistent messages and waits for their confirms. */
    void publish(String exchange, String routingKey, String... bodies) throws Exception {
        for (String body : bodies) {
            channel().basicPublish(exchange, routingKey, MINIMAL_PERSISTENT_BASIC, body.getBytes(UTF_8));
        }
        awaitConfirms();
    }

    void awaitConfirms() throws Exception {
        channel().waitForConfirmsOrDie(PATIENCE_MILLIS);
    }

    /** The number of ready messages. */
    int depth(String queue) throws Exception {
        return channel().queueDeclarePassive(queue).getMessageCount();
    }

    void awaitDepth(String queue, int expected) {
        eventually()
                .untilAsserted(
                        () -> assertThat(depth(queue)).as("ready messages").isEqualTo(expected));
    }

    /** Takes every ready message, in the form of {@link Inbox#describe}. */
    List<String> drain(String queue) throws Exception {
        var messages = new ArrayList<String>();
        for (GetResponse got = channel().basicGet(queue, true);
                got != null;
                got = channel().basicGet(queue, true)) {
            messages.add(Inbox.describe(got.getEnvelope(), got.getBody()));
        }
        return messages;
    }

    boolean hasQueue(String queue) throws Exception {
        return finds(newChannel(), probe -> probe.queueDeclarePassive(queue));
    }

    boolean hasExchange(String exchange) throws Exception {
        return finds(newChannel(), probe -> probe.exchangeDeclarePassive(exchange));
    }

    private static boolean finds(Channel probe, ThrowingConsumer<Channel> lookUp) throws Exception {
        boolean found = Refusal.unlessNotFound(() -> lookUp.acceptThrows(probe));
        probe.abort();
        return found;
    }

    void deleteWhatItNamed() throws Exception {
        close();
        Channel cleaner = connect().createChannel();
        for (String name : names) {
            cleaner.queueDelete(name);
            cleaner.exchangeDelete(name);
        }
    }

    @Override
    public void close() {
        disconnects.forEach(Runnable::run);
        disconnects.clear();
    }
}
