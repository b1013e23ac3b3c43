package quarry.server;

import static org.assertj.core.api.Assertions.assertThat;
import static quarry.server.ServeProcess.serve;

import com.rabbitmq.client.AuthenticationFailureException;
import com.rabbitmq.client.ConnectionFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PasswordFileIT {
    private static final Map<String, String> AS_IN_THE_IMAGE =
            Map.of("QUARRY_DEFAULT_USER", "admin", "QUARRY_DEFAULT_PASS_FILE", "data/password");

    @TempDir
    Path folder;

    @Test
    void onlyTheFirstStartGeneratesAPassword() throws Exception {
        Path file = folder.resolve("data/password");
        String password;
        try (ServeProcess broker = serve(folder, AS_IN_THE_IMAGE)) {
            broker.awaitListening();
            password = Files.readString(file).strip();
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                    .isEqualTo("rw-------");
            assertThat(broker.output().toString()).contains("data/password").doesNotContain(password);
            assertThat(admits(broker, "admin", "guest")).isFalse();
            assertThat(admits(broker, "guest", "guest")).isFalse();
        }
        Files.delete(file);
        try (ServeProcess broker = serve(folder, AS_IN_THE_IMAGE)) {
            assertThat(admits(broker, "admin", password)).isTrue();
            assertThat(file).doesNotExist();
        }
    }

    @Test
    void aFileThatExistsIsReadAsAnEditorSavedIt() throws Exception {
        Files.writeString(Files.createDirectory(folder.resolve("data")).resolve("password"), "\uFEFFopen sesame\r\n");
        try (ServeProcess broker = serve(folder, AS_IN_THE_IMAGE)) {
            assertThat(admits(broker, "admin", "open sesame")).isTrue();
        }
    }

    @Test
    void anEmptyFileStopsTheStart() throws Exception {
        Files.writeString(Files.createDirectory(folder.resolve("data")).resolve("password"), "\n");
        try (ServeProcess broker = serve(folder, AS_IN_THE_IMAGE)) {
            assertThat(broker.awaitExit()).isEqualTo(1);
            assertThat(broker.output())
                    .containsExactly("quarry: QUARRY_DEFAULT_PASS_FILE: cannot use data/password: it is empty");
        }
    }

    @Test
    void aGivenPasswordNeedsNoFile() throws Exception {
        var settings = Map.of("QUARRY_DEFAULT_PASS", "given", "QUARRY_DEFAULT_PASS_FILE", "password");
        try (ServeProcess broker = serve(folder, settings)) {
            assertThat(admits(broker, "guest", "given")).isTrue();
            assertThat(folder.resolve("password")).doesNotExist();
        }
    }

    private static boolean admits(ServeProcess broker, String user, String password) throws Exception {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost("127.0.0.1");
        factory.setPort(broker.awaitListening().amqp());
        factory.setUsername(user);
        factory.setPassword(password);
        try {
            factory.newConnection().close();
            return true;
        } catch (AuthenticationFailureException refused) {
            return false;
        }
    }
}
