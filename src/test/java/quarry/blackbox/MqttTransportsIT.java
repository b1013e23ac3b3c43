package quarry.blackbox;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Device.await;
import static quarry.blackbox.Device.bytes;
import static quarry.blackbox.Device.message;

import com.hivemq.client.mqtt.MqttClient;
import com.hivemq.client.mqtt.MqttClientTransportConfig;
import com.hivemq.client.mqtt.MqttGlobalPublishFilter;
import com.hivemq.client.mqtt.datatypes.MqttQos;
import com.hivemq.client.mqtt.mqtt3.message.publish.Mqtt3Publish;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import quarry.net.Authority;
import quarry.net.PemFile;

@BlackBox
class MqttTransportsIT {
    private static TlsBroker broker;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        broker = new TlsBroker(folder, "guest");
        List.of("MQTT", "MQTTS", "MQTT_WS", "MQTT_WSS").forEach(broker.process::port);
        broker.process.set("QUARRY_TLS_CLIENT_CERTS", "optional");
        broker.process.set("QUARRY_TLS_LOGIN_FROM", "common_name");
        broker.process.set("QUARRY_MQTT_ANONYMOUS_USER", "guest");
        broker.process.start();
    }

    @AfterAll
    static void stop() throws IOException {
        try (TlsBroker closed = broker) {
            assertThat(closed.logged(" ERROR ")).isEmpty();
        }
    }

    private static MqttClientTransportConfig transport(String port) {
        var transport =
                MqttClientTransportConfig.builder().serverHost("127.0.0.1").serverPort(broker.process.port(port));
        if (port.equals("MQTTS") || port.equals("MQTT_WSS")) {
            transport
                    .sslConfig()
                    .trustManagerFactory(PemFile.read(broker.authority.file()).asAuthorities())
                    .applySslConfig();
        }
        if (port.contains("_WS")) {
            transport.webSocketConfig().serverPath("ws").applyWebSocketConfig();
        }
        return transport.build();
    }

    @ParameterizedTest
    @ValueSource(strings = {"MQTT", "MQTTS", "MQTT_WS", "MQTT_WSS"})
    void bothVersionsTalkOverEveryPort(String port) throws Exception {
        byte[] large = new byte[3_000_000];
        new Random(1).nextBytes(large);
        var old = MqttClient.builder()
                .useMqttVersion3()
                .transportConfig(transport(port))
                .buildAsync();
        var received = new CompletableFuture<Mqtt3Publish>();
        old.publishes(MqttGlobalPublishFilter.ALL, received::complete);
        await(old.connectWith()
                .simpleAuth()
                .username("guest")
                .password(bytes("guest"))
                .applySimpleAuth()
                .send());
        await(old.subscribeWith().topicFilter("down").qos(MqttQos.AT_LEAST_ONCE).send());
        try (Device device = new Device(
                Device.as(broker.process.port(port), port, "guest", "guest").transportConfig(transport(port)),
                options -> options)) {
            device.subscribe("up").publish(message("down", "").payload(large));
            await(old.publishWith()
                    .topic("up")
                    .qos(MqttQos.EXACTLY_ONCE)
                    .payload(bytes("small"))
                    .send());

            assertThat(await(received).getPayloadAsBytes()).isEqualTo(large);
            assertThat(device.take(1)).containsExactly("small");
        } finally {
            await(old.disconnect());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"mqttv31", "mqttv311", "mqttv5"})
    void mosquittosToolsWork(String version) throws Exception {
        String common = "-h 127.0.0.1 -p %d -V %s -q 1 -t %s".formatted(broker.process.port("MQTT"), version, version);

        assertThat(run("mosquitto_pub -r -m hello -u guest -P guest " + common)).isEmpty();
        assertThat(run("mosquitto_sub -C 1 -W 30 -v " + common)).isEqualTo(version + " hello\n");
    }

    @Test
    void aCertificateNamesTheUserAndIsNeverTakenForNobody() throws Exception {
        String user = broker.process.http().user("", "/").name();

        assertThat(publishAs(broker.authority.client("/CN=" + user))).isEmpty();
        assertThat(publishAs(broker.authority.client("/CN=stranger"))).contains("bad user name or password");
        assertThat(publishAs(broker.authority.client("/O=nameless"))).contains("bad user name or password");
    }

    private static String publishAs(Authority.Pair client) throws Exception {
        return run("mosquitto_pub -h 127.0.0.1 -p %d -q 1 -t t -m m --cafile %s --cert %s --key %s"
                .formatted(broker.process.port("MQTTS"), broker.authority.file(), client.chain(), client.key()));
    }

    private static String run(String command) throws IOException {
        Process process = new ProcessBuilder(command.split(" ", -1))
                .redirectErrorStream(true)
                .start();
        return new String(process.getInputStream().readAllBytes(), UTF_8);
    }

    @ParameterizedTest
    @CsvSource({
        "/ws, http://localhost:8080, 101 .*Sec-WebSocket-Protocol: mqtt.*, 820420020000",
        "/ws?a=b, https://example.com, 101 .*, 820420020004",
        "/ws, http://127.0.0.1.example.com, 101 .*, 820420020004",
        "/mqtt, http://localhost, 404 .*, ''"
    })
    void aForeignPageGetsNoRightsOfLoopback(String path, String origin, String status, String connack)
            throws IOException {
        List<String> request =
                new ArrayList<>(List.of("GET " + path + " HTTP/1.1", "Host: localhost", "Origin: " + origin));
        request.addAll(List.of("Upgrade: websocket", "Connection: Upgrade", "Sec-WebSocket-Version: 13"));
        request.addAll(List.of("Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==", "Sec-WebSocket-Protocol: mqtt", "", ""));
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), broker.process.port("MQTT_WS"))) {
            socket.getOutputStream().write(String.join("\r\n", request).getBytes(US_ASCII));
            var response = new StringBuilder();
            while (!response.toString().endsWith("\r\n\r\n")) {
                response.append((char) socket.getInputStream().readNBytes(1)[0]);
            }
            assertThat(response).matches("(?is)HTTP/1.1 " + status);

            if (!connack.isEmpty()) {
                String hello = Packets.hello(4, "c20000", "page", "");
                String frame = "82%02x00000000%s".formatted(0x80 | hello.length() / 2, hello);
                socket.getOutputStream().write(HexFormat.of().parseHex(frame));
            }
            assertThat(HexFormat.of().formatHex(socket.getInputStream().readNBytes(6)))
                    .isEqualTo(connack);
        }
    }
}
