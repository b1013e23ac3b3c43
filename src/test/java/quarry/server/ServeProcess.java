package quarry.server;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One run of a command line that is expected to end up in {@code quarry serve}, whether or not it gets to serve. */
final class ServeProcess implements AutoCloseable {
    static final String QUARRY = System.getProperty("quarry.command");

    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final Pattern LISTENING =
            Pattern.compile("AMQP on 127.0.0.1:(\\d+).* and for metrics on 127.0.0.1:(\\d+)");

    record Ports(int amqp, int metrics) {}

    private final Path output;
    private final Process process;

    /** Runs in {@code folder}, so that the default data folder is there, on free ports unless the settings name others. */
    ServeProcess(Path folder, Map<String, String> settings, String... commandLine) throws IOException {
        output = Files.createTempFile(folder, "output", ".txt");
        ProcessBuilder builder = new ProcessBuilder(commandLine)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("QUARRY_"));
        for (String port : "AMQP HTTP METRICS MQTT MQTTS MQTT_WS STOMP STOMPS STOMP_WS".split(" ", -1)) {
            builder.environment().put("QUARRY_" + port + "_PORT", "0");
        }
        builder.environment().putAll(settings);
        process = builder.start();
    }

    static ServeProcess serve(Path folder, Map<String, String> settings) throws IOException {
        return new ServeProcess(folder, settings, QUARRY, "serve");
    }

    Ports awaitListening() throws IOException {
        await().atMost(PATIENCE)
                .until(() -> !process.isAlive()
                        || LISTENING.matcher(Files.readString(output)).find());
        Matcher line = LISTENING.matcher(Files.readString(output));
        assertThat(line.find()).as("listening, with the output %s", output()).isTrue();
        return new Ports(Integer.parseInt(line.group(1)), Integer.parseInt(line.group(2)));
    }

    int awaitExit() throws InterruptedException {
        assertThat(process.waitFor(PATIENCE.toSeconds(), SECONDS)).as("exited").isTrue();
        return process.exitValue();
    }

    void terminate() {
        process.destroy();
    }

    long pid() {
        return process.pid();
    }

    List<String> output() throws IOException {
        return Files.readAllLines(output);
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
