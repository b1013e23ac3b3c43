package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.ConnectException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import quarry.FreePorts;

/** The packaged broker as a child process, with loopback ports and a data folder of its own. */
final class BrokerProcess implements AutoCloseable {
    private static final Path LOG_FOLDER = Path.of("target", "broker-logs");
    private static final Duration START_TIMEOUT = Duration.ofMinutes(2);

    private final int amqpPort = freePort();
    private final int httpPort = freePort();
    private final Path data;
    private final Path log;
    private final ProcessBuilder command;
    private Process process;
    private int linesBeforeLaunch;
    private Client client;

    BrokerProcess() {
        try {
            data = Files.createTempDirectory("quarry-data-");
            log = Files.createTempFile(Files.createDirectories(LOG_FOLDER), "broker-", ".log");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        command = new ProcessBuilder(System.getProperty("quarry.command", "bin/quarry"), "serve")
                .redirectErrorStream(true)
                .redirectOutput(Redirect.appendTo(log.toFile()));
        command.environment().keySet().removeIf(name -> name.startsWith("QUARRY_"));
        set("QUARRY_BIND", "127.0.0.1");
        set("QUARRY_DATA_DIR", data);
        set("QUARRY_AMQP_PORT", amqpPort);
        set("QUARRY_HTTP_PORT", httpPort);
        set("QUARRY_METRICS_PORT", freePort());
        for (String port : List.of("MQTT", "MQTTS", "MQTT_WS", "STOMP", "STOMPS", "STOMP_WS")) {
            set("QUARRY_" + port + "_PORT", "off");
        }
        // Several loops on any machine, so that connections and their queues land on different ones.
        set("QUARRY_EVENT_LOOPS", 3);
        System.out.println("The broker logs to " + log);
    }

    URI amqpUri() {
        return URI.create("amqp://guest:guest@127.0.0.1:" + amqpPort);
    }

    URI httpUri() {
        return URI.create("http://127.0.0.1:" + httpPort);
    }

    /** The HTTP API, as {@code guest}. */
    Http http() {
        return new Http(httpUri(), "guest", "guest");
    }

    /** A port such as {@code MQTT} or {@code STOMP_WSS}. The first call has it opened, from the next start. */
    int port(String name) {
        return Integer.parseInt(command.environment()
                .compute(
                        "QUARRY_" + name + "_PORT",
                        (variable, value) ->
                                value == null || value.equals("off") ? Integer.toString(freePort()) : value));
    }

    Path dataFolder() {
        return data;
    }

    /** Takes effect at the next start. */
    void set(String variable, Object value) {
        command.environment().put(variable, value.toString());
    }

    /** Starts the broker on whatever data it left before, and returns once it accepts a login. */
    Client start() throws IOException {
        return startUntil(() -> client.connect().close());
    }

    /** For the first start of a broker whose settings keep guest from simply logging in. */
    Client startWithoutLogin() throws IOException {
        return startUntil(() -> assertThat(log()).anyMatch(line -> line.contains("Quarry is listening")));
    }

    /** For a node of a cluster, which serves only once others have started. */
    void launch() throws IOException {
        linesBeforeLaunch = log().size();
        process = command.start();
        client = new Client(amqpUri());
    }

    /** Waits until a launched broker accepts a login. */
    Client awaitLogin() {
        return awaitStart(
                () -> assertThatNoException().isThrownBy(() -> client.connect().close()));
    }

    /** Waits until a launched broker has logged some words since it was launched. */
    void awaitLog(String words) {
        awaitStart(() -> assertThat(log().stream().skip(linesBeforeLaunch)).anyMatch(line -> line.contains(words)));
    }

    private Client startUntil(ThrowingRunnable check) throws IOException {
        launch();
        return awaitStart(check);
    }

    private Client awaitStart(ThrowingRunnable check) {
        await("the broker's start")
                .atMost(START_TIMEOUT)
                .pollInterval(Duration.ofMillis(25))
                .failFast(() -> assertThat(process.isAlive())
                        .as("running, with the log %s", log())
                        .isTrue())
                .ignoreExceptionsInstanceOf(ConnectException.class)
                .untilAsserted(check);
        return client;
    }

    /** Gives the last line of a start that is refused. */
    String failedStart() throws IOException {
        launch();
        return lastWords();
    }

    /** Waits until the broker gives up, and gives its last line. */
    String lastWords() throws IOException {
        awaitExit();
        assertThat(process.exitValue()).as("exit status").isOne();
        List<String> lines = log();
        return lines.get(lines.size() - 1);
    }

    /** Sends SIGTERM and waits for an orderly exit. */
    void stop() {
        process.destroy();
        awaitExit();
        assertThat(process.exitValue()).as("exit status after SIGTERM").isIn(0, 128 + 15);
    }

    /** Sends SIGKILL. */
    void kill() {
        assertThat(process.isAlive())
                .as("running until it is killed; see %s", log)
                .isTrue();
        process.destroyForcibly();
        awaitExit();
    }

    /** Sends a signal such as {@code STOP} or {@code CONT}. */
    void signal(String name) throws IOException {
        Process kill = new ProcessBuilder("kill", "-" + name, Long.toString(process.pid())).start();
        assertThat(kill.onExit().join().exitValue()).as("the status of kill").isZero();
    }

    Process process() {
        return process;
    }

    /** The client of the present run. */
    Client client() {
        return client;
    }

    /** Empties the data folder of a broker that is down. */
    void wipe() throws IOException {
        deleteData();
        Files.createDirectory(data);
    }

    Client restart() throws IOException {
        stop();
        return start();
    }

    Client killAndRestart() throws IOException {
        kill();
        return start();
    }

    /** The lines of every run so far. */
    List<String> log() throws IOException {
        return new String(Files.readAllBytes(log), UTF_8).lines().toList();
    }

    @Override
    public void close() throws IOException {
        if (process != null) {
            process.destroyForcibly();
            awaitExit();
        }
        deleteData();
    }

    private void deleteData() throws IOException {
        try (Stream<Path> files = Files.walk(data)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }

    private void awaitExit() {
        assertThat(process.onExit()).as("the broker's exit").succeedsWithin(Client.PATIENCE);
        client.close();
    }

    static int freePort() {
        return FreePorts.next();
    }
}
