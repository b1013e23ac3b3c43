package quarry.server;

import static io.restassured.RestAssured.get;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;
import static quarry.server.ServeProcess.QUARRY;
import static quarry.server.ServeProcess.serve;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.MessageProperties;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import quarry.server.ServeProcess.Ports;

class ServeIT {
    @TempDir
    Path folder;

    @Test
    void cleanRunLogsTwoLinesAndExitsWithZero() throws Exception {
        try (ServeProcess broker = serve(folder, Map.of())) {
            Ports ports = broker.awaitListening();
            get("http://127.0.0.1:" + ports.metrics() + "/q/health/ready")
                    .then()
                    .statusCode(200);
            assertThat(get("http://127.0.0.1:" + ports.metrics() + "/metrics").asString())
                    .contains("quarry_store_disk_bytes");

            broker.terminate();

            assertThat(broker.awaitExit()).isZero();
            assertThat(broker.output())
                    .satisfiesExactly(
                            line -> assertThat(line).contains("Quarry is listening"),
                            line -> assertThat(line).endsWith("Quarry has stopped"));
        }
    }

    @Test
    void logCanBeJson() throws Exception {
        try (ServeProcess broker = serve(folder, Map.of("QUARRY_LOG_FORMAT", "json"))) {
            broker.awaitListening();

            JsonNode line = new ObjectMapper().readTree(broker.output().get(0));
            assertThat(line.path("level").asText()).isEqualTo("INFO");
            assertThat(line.path("message").asText()).startsWith("Quarry is listening");
        }
    }

    @Test
    void aDefaultPortThatIsTakenIsLeftOut() throws Exception {
        Map<String, String> unset = Map.of("QUARRY_MQTT_PORT", "");
        try (ServeProcess first = serve(Files.createDirectory(folder.resolve("first")), unset)) {
            first.awaitListening();
            try (ServeProcess second = serve(folder, unset)) {
                second.awaitListening();
                assertThat(second.output().get(0))
                        .endsWith("cannot listen for MQTT on 127.0.0.1:1883: Address already in use");
            }
        }
    }

    @Test
    void environmentOverridesTheSettingsFile() throws Exception {
        Files.writeString(folder.resolve("quarry.conf"), "\uFEFFQUARRY_DATA_DIR=${kept}\r\nQUARRY_AMQP_PORT=bad\r\n");
        try (var broker = new ServeProcess(folder, Map.of(), QUARRY, "serve", "--config", "quarry.conf")) {
            broker.awaitListening();
            assertThat(folder.resolve("${kept}")).isNotEmptyDirectory();
        }
    }

    @Test
    void commandWorksThroughALinkAndWithAnotherCollector() throws Exception {
        Path link = Files.createSymbolicLink(folder.resolve("link"), Path.of(QUARRY));
        Map<String, String> options = Map.of("JAVA_OPTS", "-XX:+UseG1GC -Xmx128m");
        try (var broker = new ServeProcess(folder, options, link.toString(), "serve")) {
            broker.awaitListening();
            assertThat(broker.output()).hasSize(1);
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void rocksDbLibraryIsNotCopiedToTheTempFolder() throws Exception {
        try (ServeProcess broker = serve(folder, Map.of())) {
            broker.awaitListening();
            assertThat(Files.readAllLines(Path.of("/proc/" + broker.pid() + "/maps")))
                    .filteredOn(mapping -> mapping.contains("librocksdbjni"))
                    .isNotEmpty()
                    .allMatch(mapping -> mapping.contains("/target/librocksdbjni-"));
        }
    }

    @Test
    void failedWriteIsNotConfirmedAndHaltsTheBroker() throws Exception {
        String withFilesOfOneMiB = "trap '' XFSZ; ulimit -f 1024; exec \"$0\" serve";
        byte[] tooLarge = new byte[2 << 20];
        new Random(1).nextBytes(tooLarge);
        try (var broker = new ServeProcess(folder, Map.of(), "bash", "-c", withFilesOfOneMiB, QUARRY)) {
            ConnectionFactory factory = new ConnectionFactory();
            factory.setAutomaticRecoveryEnabled(false);
            factory.setHost("127.0.0.1");
            factory.setPort(broker.awaitListening().amqp());
            Connection connection = factory.newConnection();
            Channel channel = connection.createChannel();
            channel.queueDeclare("orders", true, false, false, null);
            channel.confirmSelect();

            channel.basicPublish("", "orders", MessageProperties.PERSISTENT_BASIC, tooLarge);

            assertThatException().isThrownBy(() -> channel.waitForConfirmsOrDie(30_000));
            assertThat(broker.awaitExit()).isEqualTo(1);
            assertThat(broker.output()).hasSize(2).last().asString().contains("FATAL", "File too large");
        }
    }
}
