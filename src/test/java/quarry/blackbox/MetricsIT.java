package quarry.blackbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Http.json;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

@BlackBox
@QuarryOnly
class MetricsIT {
    private static final String AMQP = "protocol=\"amqp091\"";
    private static final String RECEIVED = "rabbitmq_global_messages_received_total";
    private static final String READY = "rabbitmq_detailed_queue_messages_ready";

    @AutoClose
    private static final BrokerProcess broker = new BrokerProcess();

    private static final int mqttPort = broker.port("MQTT");
    private static final int stompPort = broker.port("STOMP");

    private static Client client;

    private final Metrics metrics = new Metrics(broker);

    @BeforeAll
    static void start() throws Exception {
        broker.set("QUARRY_METRICS_QUEUES", 2);
        client = broker.start();
    }

    @AfterEach
    void emptyTheBroker() throws Exception {
        client.deleteWhatItNamed();
        client.close();
        client = new Client(broker.amqpUri());
    }

    @Test
    void trafficIsCountedByProtocolAndOutlivesItsVhost() throws Exception {
        long overAmqp = metrics.read(RECEIVED, AMQP);
        long all = metrics.read(RECEIVED);
        Http http = broker.http();
        String vhost = http.vhost();
        Channel channel = http.connect(client, vhost).createChannel();
        channel.confirmSelect();
        channel.basicPublish("", "nowhere", null, new byte[0]);
        channel.basicPublish("", "nowhere", null, new byte[0]);
        channel.waitForConfirmsOrDie();
        http.post(
                Http.path("exchanges", vhost, "amq.direct", "publish"),
                json("{properties: {}, routing_key: 'k', payload: 'x', payload_encoding: 'string'}"));
        metrics.await("rabbitmq_global_publishers", 1, AMQP);

        http.deleteWhatItCreated();

        metrics.await("rabbitmq_global_publishers", 0, AMQP);
        assertThat(metrics.read(RECEIVED, AMQP)).isEqualTo(overAmqp + 2);
        assertThat(metrics.read(RECEIVED, "protocol=\"http\"")).isEqualTo(1);
        assertThat(metrics.read(RECEIVED)).isEqualTo(all + 3);
    }

    @Test
    void mqttAndStompHaveRabbitMqsLabels() throws Exception {
        String mqttConnect = "\20\33\0\4MQTT\4\302\0\0\0\1m\0\5guest\0\5guest";
        String stompConnect = "CONNECT\naccept-version:1.2\nhost:/\nlogin:guest\npasscode:guest\n\n\0";

        publishAs("mqtt311", mqttPort, mqttConnect, "\60\4\0\1tx");
        publishAs("stomp12", stompPort, stompConnect, "SEND\ndestination:/topic/t\n\nx\0");
    }

    private void publishAs(String protocol, int port, String connect, String publish) throws IOException {
        String label = "protocol=\"" + protocol + "\"";
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.getOutputStream().write(connect.getBytes(ISO_8859_1));
            assertThat(socket.getInputStream().read()).as("an answer").isNotNegative();
            socket.getOutputStream().write(publish.getBytes(ISO_8859_1));

            metrics.await(RECEIVED, 1, label);
            metrics.await("quarry_connections", 1, label);
        }
        metrics.await("quarry_connections", 0, label);
    }

    @Test
    void sizesFallIntoRabbitMqsBuckets() throws Exception {
        List<Long> before = sizeBuckets();

        client.queue("x".repeat(100), "x".repeat(101), "x".repeat(1001));

        assertThat(sizeBuckets()).containsExactly(before.get(0) + 1, before.get(1) + 2, before.get(2) + 3);
    }

    private List<Long> sizeBuckets() throws IOException {
        String name = "rabbitmq_message_size_bytes_bucket";
        return List.of(
                metrics.read(name, AMQP, "le=\"100\""),
                metrics.read(name, AMQP, "le=\"1000\""),
                metrics.read(name, AMQP, "le=\"+Inf\""));
    }

    @Test
    void onlyTheDeepestQueuesHaveSeriesButTheTotalsHaveAll() throws Exception {
        client.queue("a");
        String deepest = client.queue("a", "b", "c");
        String second = client.queue("a", "b");

        metrics.await("rabbitmq_queue_messages_ready", 6);
        assertThat(metrics.series(READY)).hasSize(2);
        assertThat(metrics.read(READY, "vhost=\"/\"", "queue=\"" + deepest + "\""))
                .isEqualTo(3);
        assertThat(metrics.read(READY, "queue=\"" + second + "\"")).isEqualTo(2);
        assertThat(metrics.read("quarry_queues_without_series")).isEqualTo(1);
        Client.eventually().until(() -> metrics.read("quarry_oldest_message_age_seconds") > 0);
    }

    @Test
    void anExclusiveQueueHasSeriesOnlyWhileMessagesWait() throws Exception {
        String queue = client.channel().queueDeclare().getQueue();
        assertThat(metrics.series(READY)).isEmpty();

        client.publish("", queue, "a");

        metrics.await(READY, 1);
    }

    @Test
    void aQueuesNameStaysInsideItsLabel() throws Exception {
        try (Connection connection = client.connect()) {
            String queue = "größe\"} 7 \\";
            connection.createChannel().queueDeclare(queue, false, true, false, null);
            client.publish("", queue, "a");

            metrics.await(READY, 1, "queue=\"größe\\\"} 7 \\\\\"");
        }
    }
}
