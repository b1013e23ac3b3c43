package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Declarations.boundQueue;
import static quarry.blackbox.Declarations.deadLetteringTo;
import static quarry.blackbox.Declarations.declareQueue;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import quarry.ctl.Ctl;

/** Messages, definitions, backups and health through {@code quarry ctl}. */
@BlackBox
@QuarryOnly
class CtlOperationsIT {
    @RegisterExtension
    final CtlVhost vhost = new CtlVhost();

    @TempDir
    Path folder;

    private Ctl ctl;
    private Client client;

    @BeforeEach
    void useTheVhost() {
        ctl = vhost.ctl;
        client = vhost.client;
    }

    @Test
    void browsingGoesByPagesAndTakesNothing() throws Exception {
        String queue = client.queue("one", "two", "three", "four", "five");

        Ctl.Run first = ctl.run("browse_queue", queue, "payload", "--count", 2);
        assertThat(first.out().lines()).containsExactly("one", "two");
        String cursor = first.err().strip().replace("More with: --cursor ", "");
        assertThat(ctl.ok("browse_queue", queue, "payload", "--cursor", cursor))
                .containsExactly("three", "four", "five");
        assertThat(ctl.ok("browse_queue", queue, "payload", "--all", "--count", 1, "--offset", 2, "--truncate", 2))
                .containsExactly("th", "fo", "fi");
        assertThat(ctl.json("browse_queue", queue, "--all", "--count", 2, "--encoding", "base64"))
                .hasSize(5)
                .first()
                .satisfies(
                        message -> assertThat(message.path("payload").asText()).isEqualTo("b25l"));
        assertThat(client.drain(queue)).containsExactly("one", "two", "three", "four", "five");
    }

    @Test
    void largestMessageCanBeBrowsed() throws Exception {
        String queue = client.queue("x".repeat(16 << 20));

        assertThat(ctl.ok("browse_queue", queue, "payload_bytes", "--encoding", "base64", "--truncate", 16 << 20))
                .containsExactly("16777216");
    }

    @Test
    void longMoveGoesInPortionsAndShowsProgressOnATerminal() throws Exception {
        String[] bodies = IntStream.range(0, 4_500).mapToObj(String::valueOf).toArray(String[]::new);
        String source = client.queue(bodies);
        String target = client.queue();

        assertThat(ctl.run("move_messages", source, target, "--count", 3))
                .isEqualTo(new Ctl.Run(0, "Moved 3, skipped 0, remaining 4497\n", ""));
        Ctl.Run rest = vhost.plain.onATerminal().run("move_messages", source, target, "-p", vhost.name);

        assertThat(rest.err()).contains("Moved 500 of 4497");
        assertThat(rest.out()).endsWith("Moved 4497, skipped 0, remaining 0\n");
        assertThat(ctl.ok("browse_queue", target, "payload", "--all")).containsExactly(bodies);
        assertThat(ctl.fails(65, "move_messages", target, "nowhere")).contains("nowhere");
    }

    @Test
    void redriveReturnsDeadLettersAndSkipsOthers() throws Exception {
        String dead = client.queue("never died");
        String work = declareQueue(client, deadLetteringTo(dead, Map.of()));
        client.publish("", work, "job");
        client.channel()
                .basicReject(
                        client.channel().basicGet(work, false).getEnvelope().getDeliveryTag(), false);
        client.awaitDepth(dead, 2);

        JsonNode result = ctl.json("redrive_queue", dead);

        assertThat(result.path("moved").asInt()).isOne();
        assertThat(result.path("skipped").asInt()).isOne();
        assertThat(ctl.ok("browse_queue", work, "payload")).containsExactly("job");
        assertThat(ctl.ok("browse_queue", dead, "payload")).containsExactly("never died");
    }

    @Test
    void pausedQueueHoldsItsMessagesUntilResumed() throws Exception {
        String queue = client.queue();
        Inbox inbox = Inbox.consume(client.newChannel(), queue);

        ctl.ok("pause_queue", queue);
        client.publish("", queue, "held");
        assertThat(ctl.ok("list_queues", "paused", "messages_ready")).containsExactly("true\t1");

        ctl.ok("resume_queue", queue);
        assertThat(inbox.take(1)).containsExactly("held");
    }

    @Test
    void routeIsExplainedByKeyAndByHeaders() throws Exception {
        String queue = boundQueue(client, "amq.topic", "order.*");
        client.channel().queueBind(queue, "amq.headers", "", Map.of("kind", "order"));

        assertThat(ctl.ok("explain_route", "amq.topic", "order.new"))
                .containsExactly("amq.topic\t" + queue + "\tqueue\tbinding");
        assertThat(vhost.plain.ok("explain_route", "-p", vhost.name, "amq.topic", "other"))
                .containsExactly("It reaches no queue");
        assertThat(List.of(
                        ctl.json("explain_route", "amq.headers", "--headers", "{\"kind\":\"order\"}"),
                        ctl.json("explain_route", "", queue)))
                .allSatisfy(route -> assertThat(route.at("/queues/0").asText()).isEqualTo(queue));
    }

    @Test
    void doctorFailsOnceItFindsAnError() throws Exception {
        assertThat(ctl.ok("doctor")).isEmpty();
        String queue = declareQueue(client, Map.of("x-dead-letter-exchange", "missing"));

        for (Ctl.Run run : List.of(ctl.run("doctor"), vhost.plain.run("doctor"))) {
            assertThat(run.status()).isEqualTo(78);
            assertThat(run.out()).contains("error\t", queue, "missing");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"json", "yaml"})
    void exportRestoresADeletedVhost(String format) throws Exception {
        String queue = client.queue();
        Path file = Files.writeString(folder.resolve("definitions." + format), "older, and readable by all");

        vhost.plain.ok("export_definitions", file);
        ctl.ok("delete_vhost", vhost.name);
        vhost.plain.ok("import_definitions", file);

        assertThat(ctl.ok("list_queues", "name")).containsExactly(queue);
        assertThat(Files.readString(file).startsWith("{")).isEqualTo(format.equals("json"));
        assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"json", "yaml"})
    void vhostsDefinitionsGoThroughAPipeAndADryRunChangesNothing(String format) throws Exception {
        String queue = client.queue();
        Ctl piped = ctl.withInput(vhost.plain
                .run("export_definitions", "-", "--format", format, "-p", vhost.name)
                .out());
        ctl.ok("delete_queue", queue);

        assertThat(piped.ok("import_definitions", "--dry-run"))
                .containsExactly("create\tqueues\t" + vhost.name + "\t" + queue);
        assertThat(ctl.ok("list_queues")).isEmpty();

        piped.ok("import_definitions", "-");
        assertThat(ctl.ok("list_queues", "name")).containsExactly(queue);
    }

    @Test
    void unsupportedEntryStopsAnImportUnlessItIsToBeSkipped() {
        Ctl importing = ctl.withInput("""
                queues:
                  - {name: plain, durable: true}
                  - {name: log, durable: true, arguments: {x-queue-type: stream}}
                """);

        assertThat(importing.fails(65, "import_definitions")).contains("log", "line 3");
        assertThat(importing.run("import_definitions", "--dry-run").status()).isEqualTo(65);
        assertThat(ctl.ok("list_queues")).isEmpty();

        Ctl.Run run = importing.run("import_definitions", "--skip-unsupported");
        assertThat(run.status()).isZero();
        assertThat(run.err()).hasLineCount(1).contains("log", "line 3");
        assertThat(ctl.ok("list_queues", "name")).containsExactly("plain");
    }

    @Test
    void folderIsImportedAsAWhole() throws Exception {
        Files.writeString(folder.resolve("1.json"), "\uFEFF{\"queues\":[{\"name\":\"q\",\"durable\":true}]}\r\n");
        Files.writeString(folder.resolve("2.yml"), """
                bindings:
                  - {source: amq.topic, destination: q, destination_type: queue, routing_key: k}
                """);
        Files.writeString(folder.resolve("README.md"), "Not definitions.");
        Path broken = Files.writeString(
                folder.resolve("3 \"last\".yaml"), "# A queue needs a name.\nqueues: [{durable: true}]");

        assertThat(ctl.fails(65, "import_definitions", folder)).contains("last", "line 2");
        assertThat(ctl.ok("list_queues")).isEmpty();

        Files.delete(broken);
        assertThat(ctl.ok("import_definitions", folder, "--dry-run")).hasSize(2);
        ctl.ok("import_definitions", folder);
        assertThat(ctl.ok("list_bindings", "source_name", "routing_key")).contains("amq.topic\tk");
    }

    @Test
    void backupIsAWholeArchiveForItsOwnerAlone() throws Exception {
        Path file = folder.resolve("backup.zip");

        ctl.ok("backup", file);

        try (var archive = new ZipFile(file.toFile())) {
            assertThat(archive.getEntry("identity")).isNotNull();
        }
        assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(folder.toFile().list()).containsExactly("backup.zip");
    }

    @Test
    void statusDescribesTheNode() throws Exception {
        ctl.ok("await_startup");
        ctl.ok("wait", "/var/run/quarry.pid");
        ctl.ok("await_online_nodes", 1);
        ctl.withVariable("HOSTNAME", "box").ok("-n", "rabbit@box", "ping");
        ctl.withVariable("HOSTNAME", "box").fails(69, "-n", "rabbit@other", "ping");
        ctl.ok("set_cluster_name", "shop");

        JsonNode status = ctl.json("status");

        assertThat(status.path("product_name").asText()).isEqualTo("Quarry");
        assertThat(status.path("mem_used").asLong()).isPositive();
        assertThat(ctl.ok("status", "-n", status.path("node").asText()))
                .contains("Cluster name: shop", "RabbitMQ version: 4.2.5", "Alarms: (none)")
                .anyMatch(line -> line.contains("http on 127.0.0.1 port " + vhost.url.getPort()));
        assertThat(ctl.ok("list_feature_flags")).contains("quorum_queue\tenabled");
    }

    @Test
    void processReadsItsEnvironmentAndInputAndExitsWithTheStatus() throws Exception {
        client.channel().queueDeclare("队列", true, false, false, null);
        client.publish("", "队列", "1");
        ctl.ok("add_user", "piped", "secret");

        assertThat(process("quarry ctl -q browse_queue 队列 routing_key -p '" + vhost.name + "'"))
                .isEqualTo(new Ctl.Run(0, "routing_key\n队列\n", ""));
        assertThat(process("source <(quarry ctl completion); complete -p quarry")
                        .out())
                .contains("_complete_quarry");
        assertThat(process("echo secret | quarry ctl authenticate_user piped").status())
                .isZero();
        assertThat(process("quarry ctl -q purge_queue @missing"))
                .isEqualTo(new Ctl.Run(65, "", "quarry ctl: there is no queue '@missing' in vhost '/'\n"));
    }

    /** Runs a line of shell without a locale, as in a container. The line is in a file, out of this JVM's own locale. */
    private Ctl.Run process(String line) throws Exception {
        Path script = Files.writeString(folder.resolve("script"), "it=$1; quarry() { \"$it\" \"$@\"; }\n" + line);
        var command = new ProcessBuilder("bash", script.toString(), System.getProperty("quarry.command", "bin/quarry"));
        command.environment().keySet().removeIf(name -> name.matches("QUARRY_.*|LANG|LC_.*|JAVA_TOOL_OPTIONS"));
        command.environment().put("QUARRY_HTTP_PORT", String.valueOf(vhost.url.getPort()));
        Process process = command.start();
        String out = new String(process.getInputStream().readAllBytes(), UTF_8);
        String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
        return new Ctl.Run(process.waitFor(), out, err);
    }
}
