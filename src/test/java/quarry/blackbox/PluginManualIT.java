package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.AuthenticationFailureException;
import com.rabbitmq.client.Channel;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Builds the example of docs/plugins.md with the commands that stand there. */
@BlackBox
@JvmOnly
class PluginManualIT {
    @Test
    void theExampleDoesWhatTheManualSays(@TempDir Path folder) throws Exception {
        build(folder);
        try (var broker = new BrokerProcess()) {
            broker.set("QUARRY_PLUGINS_DIR", folder.resolve("plugins"));
            broker.set("SENSOR_TOKEN", "secret");
            Client client = broker.start();
            assertThat(broker.http().get("overview").path("exchange_types").findValuesAsText("name"))
                    .contains("topic", "x-prefix");

            String exchange = client.exchange("x-prefix");
            String queue = client.queue();
            client.channel().queueBind(queue, exchange, "eu-");
            client.channel().queueBind(queue, "amq.topic", "#");
            assertThatThrownBy(() -> client.newChannel().queueBind(queue, exchange, ""))
                    .rootCause()
                    .hasMessageContaining("PRECONDITION_FAILED - a prefix must not be empty");

            Client restarted = broker.killAndRestart();
            restarted.publish(exchange, "eu-west", "in");
            restarted.publish(exchange, "us-east", "out");
            assertThat(restarted.drain(queue)).containsExactly("in");

            Channel sensor = logIn(restarted, "secret");
            sensor.confirmSelect();
            sensor.basicPublish("amq.topic", "heat", null, "21".getBytes(UTF_8));
            sensor.waitForConfirmsOrDie();
            assertThat(restarted
                            .channel()
                            .basicGet(queue, true)
                            .getProps()
                            .getHeaders()
                            .get("published-by"))
                    .hasToString("sensor-1");
            assertThatThrownBy(() -> sensor.basicGet(queue, true)).rootCause().hasMessageContaining("ACCESS_REFUSED");
            assertThatThrownBy(() -> logIn(restarted, "wrong")).isInstanceOf(AuthenticationFailureException.class);
        }
    }

    private static Channel logIn(Client client, String token) throws Exception {
        return client.connect(login -> {
                    login.setUsername("sensor-1");
                    login.setPassword(token);
                })
                .createChannel();
    }

    private static void build(Path folder) throws Exception {
        for (String source : blocks("java")) {
            String name = source.replaceFirst("(?s).*public class (\\w+).*", "$1");
            Files.writeString(folder.resolve(name + ".java"), source);
        }
        var shell = new ProcessBuilder("bash", "-ec", blocks("sh").get(0))
                .directory(folder.toFile())
                .redirectErrorStream(true);
        shell.environment().put("QUARRY", Path.of("").toAbsolutePath().toString());
        shell.environment()
                .merge(
                        "PATH",
                        System.getProperty("java.home") + "/bin",
                        (path, jdk) -> jdk + File.pathSeparator + path);
        Process build = shell.start();
        String output = new String(build.getInputStream().readAllBytes(), UTF_8);
        assertThat(build.waitFor()).as(output).isZero();
    }

    private static List<String> blocks(String language) throws Exception {
        return Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(Files.readString(Path.of("docs", "plugins.md")))
                .results()
                .map(block -> block.group(1))
                .toList();
    }
}
