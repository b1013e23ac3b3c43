package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.hivemq.client.mqtt.MqttClient;
import com.hivemq.client.mqtt.MqttGlobalPublishFilter;
import com.hivemq.client.mqtt.datatypes.MqttQos;
import com.hivemq.client.mqtt.mqtt5.Mqtt5AsyncClient;
import com.hivemq.client.mqtt.mqtt5.Mqtt5ClientBuilder;
import com.hivemq.client.mqtt.mqtt5.exceptions.Mqtt5DisconnectException;
import com.hivemq.client.mqtt.mqtt5.message.connect.Mqtt5Connect;
import com.hivemq.client.mqtt.mqtt5.message.connect.Mqtt5ConnectBuilder;
import com.hivemq.client.mqtt.mqtt5.message.connect.connack.Mqtt5ConnAck;
import com.hivemq.client.mqtt.mqtt5.message.disconnect.Mqtt5DisconnectReasonCode;
import com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5Publish;
import com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5PublishBuilder;
import com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5PublishResult;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;

/** An MQTT 5 client from HiveMQ, which keeps its messages for the test to take. */
final class Device implements AutoCloseable {
    final Mqtt5AsyncClient client;
    final Mqtt5ConnAck welcome;

    private final BlockingQueue<Mqtt5Publish> inbox = new LinkedBlockingQueue<>();
    private final CompletableFuture<Throwable> end = new CompletableFuture<>();

    Device(Mqtt5ClientBuilder builder, UnaryOperator<Mqtt5ConnectBuilder> options) {
        client = builder.addDisconnectedListener(closed -> end.complete(closed.getCause()))
                .buildAsync();
        client.publishes(MqttGlobalPublishFilter.ALL, inbox::add);
        welcome = await(client.connect(options.apply(Mqtt5Connect.builder()).build()));
    }

    static Mqtt5ClientBuilder nameless(int port) {
        return MqttClient.builder().useMqttVersion5().serverHost("127.0.0.1").serverPort(port);
    }

    static Mqtt5ClientBuilder as(int port, String id, String user, String password) {
        return nameless(port)
                .identifier(id)
                .simpleAuth()
                .username(user)
                .password(bytes(password))
                .applySimpleAuth();
    }

    static Device connect(int port) {
        return connect(port, name(), options -> options);
    }

    static Device connect(int port, String id, UnaryOperator<Mqtt5ConnectBuilder> options) {
        return new Device(as(port, id, "guest", "guest"), options);
    }

    static Device resume(int port, String id) {
        return connect(port, id, options -> options.cleanStart(false).sessionExpiryInterval(3600));
    }

    /** For a client id or a topic's level. */
    static String name() {
        return UUID.randomUUID().toString();
    }

    static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    static <T> T await(CompletableFuture<T> result) {
        return result.orTimeout(Client.PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
    }

    static Mqtt5PublishBuilder.Complete message(String topic, String payload) {
        return Mqtt5Publish.builder().topic(topic).qos(MqttQos.AT_LEAST_ONCE).payload(bytes(payload));
    }

    Device subscribe(String... filters) {
        for (String filter : filters) {
            await(client.subscribeWith()
                    .topicFilter(filter)
                    .qos(MqttQos.AT_LEAST_ONCE)
                    .send());
        }
        return this;
    }

    Mqtt5PublishResult publish(Mqtt5PublishBuilder.Complete message) {
        Mqtt5PublishResult result = await(client.publish(message.build()));
        assertThat(result.getError()).isEmpty();
        return result;
    }

    void publish(String topic, String... payloads) {
        for (String payload : payloads) {
            publish(message(topic, payload));
        }
    }

    void retain(String topic, String payload) {
        publish(message(topic, payload).retain(true));
    }

    Mqtt5Publish take() throws InterruptedException {
        Mqtt5Publish message = inbox.poll(Client.PATIENCE.toSeconds(), TimeUnit.SECONDS);
        assertThat(message)
                .as("a message (the connection's end: %s)", end.getNow(null))
                .isNotNull();
        return message;
    }

    /** Takes payloads, each followed by " retained" if it is marked so. */
    List<String> take(int count) throws InterruptedException {
        var payloads = new ArrayList<String>();
        while (payloads.size() < count) {
            Mqtt5Publish message = take();
            payloads.add(new String(message.getPayloadAsBytes(), UTF_8) + (message.isRetain() ? " retained" : ""));
        }
        return payloads;
    }

    int waitingCount() {
        return inbox.size();
    }

    Mqtt5DisconnectReasonCode awaitDismissal() {
        return ((Mqtt5DisconnectException) await(end)).getMqttMessage().getReasonCode();
    }

    /** Goes, and asks for its will to be published. */
    void die() {
        await(client.disconnectWith()
                .reasonCode(Mqtt5DisconnectReasonCode.DISCONNECT_WITH_WILL_MESSAGE)
                .send());
    }

    @Override
    public void close() {
        await(client.disconnect().exceptionally(goneAlready -> null));
    }
}
