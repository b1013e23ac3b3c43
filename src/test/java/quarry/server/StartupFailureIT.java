package quarry.server;

import static org.assertj.core.api.Assertions.assertThat;
import static quarry.server.ServeProcess.QUARRY;
import static quarry.server.ServeProcess.serve;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StartupFailureIT {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "QUARRY_AMQP_PORT, AMQP",
        "QUARRY_MQTT_PORT, MQTT",
        "QUARRY_HTTP_PORT, HTTP",
        "QUARRY_METRICS_PORT, metrics"
    })
    void portInUseIsNamed(String setting, String purpose) throws Exception {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            int port = taken.getLocalPort();
            assertThat(refusalOf(serve(folder, Map.of(setting, String.valueOf(port)))))
                    .startsWith("quarry: cannot listen for " + purpose + " on 127.0.0.1:" + port + ": ")
                    .contains("in use");
        }
    }

    @Test
    void dataFolderOfARunningBrokerIsRefused() throws Exception {
        try (ServeProcess first = serve(folder, Map.of())) {
            first.awaitListening();
            assertThat(refusalOf(serve(folder, Map.of()))).contains("data", "another broker");
        }
    }

    @Test
    void storeOfANewerFormatIsRefused() throws Exception {
        Files.writeString(Files.createDirectory(folder.resolve("data")).resolve("identity"), "format=999\n");
        assertThat(refusalOf(serve(folder, Map.of()))).contains("format 999", "newer");
    }

    /** Permissions would not stop root, but a file in the way does. */
    @Test
    void unwritableDataFolderIsNamed() throws Exception {
        String dataDir =
                Files.createFile(folder.resolve("file")).resolve("data").toString();
        assertThat(refusalOf(serve(folder, Map.of("QUARRY_DATA_DIR", dataDir)))).contains(dataDir);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            QUARRY_AMQP_PORT      | 70000 | must be a number from 0 to 65535, not '70000'
            QUARRY_METRICS_PORT   | ${x}  | must be a number from 0 to 65535, not '${x}'
            QUARRY_EVENT_LOOPS    | 0     | must be a number from 1 to 1024, not '0'
            QUARRY_MESSAGE_MEMORY | lots  | must be a size above zero, such as 512K, 64M or 2G, not 'lots'
            QUARRY_DEFAULT_PASS   | ""    | must not be empty
            """)
    void badSettingIsNamedBeforeAnythingIsCreated(String setting, String value, String complaint) throws Exception {
        assertThat(refusalOf(serve(folder, Map.of(setting, value)))).isEqualTo("quarry: " + setting + " " + complaint);
        assertThat(folder.resolve("data")).doesNotExist();
    }

    @Test
    void missingSettingsFileIsNamed() throws Exception {
        assertThat(refusalOf(new ServeProcess(folder, Map.of(), QUARRY, "serve", "--config", "absent.conf")))
                .isEqualTo("quarry: cannot read the settings file absent.conf: it does not exist");
    }

    /** Checks that the process fails with one line of output, and returns that line. */
    private static String refusalOf(ServeProcess process) throws Exception {
        try (process) {
            assertThat(process.awaitExit()).isEqualTo(1);
            assertThat(process.output()).hasSize(1);
            return process.output().get(0);
        }
    }
}
