package quarry.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs Jazzer in child processes. A finding is an exception that is no refusal, a hang, or an error in the log. Its input
 * and the fuzzer's output stay in {@code target/fuzz}. {@code -Dfuzz=Mqtt} picks targets by a part of their names, {@code
 * -Dseconds=N} and {@code -Dseed=N} change the run, and {@code -Dinput=FILE} repeats a finding of the same targets.
 * Whole names with commas between them share one process.
 */
class FuzzIT {
    private static final boolean IS_LONG = "long".equals(System.getProperty("trials"));
    private static final int SECONDS = Integer.getInteger("seconds", IS_LONG ? 120 : 3);
    private static final int HANG_SECONDS = 60;
    private static final Path FINDINGS = Path.of("target", "fuzz");

    /** A short run has a process for each list, because starting one takes longer than the run. */
    private static final List<List<String>> TARGETS = List.of(
            List.of("blackbox.AmqpFuzz", "blackbox.MqttFuzz", "blackbox.StompFuzz"),
            List.of("definitions.DefinitionsFuzz", "management.RequestFuzz", "management.ListingFuzz"),
            List.of(
                    "message.MessageFuzz",
                    "topology.NamePatternFuzz",
                    "routing.TopicFuzz",
                    "queue.CursorFuzz",
                    "net.DistinguishedNameFuzz",
                    "server.SettingsFuzz"),
            List.of(
                    "cluster.ratis.RaftRecordsFuzz",
                    "cluster.ratis.MemberFilesFuzz",
                    "cluster.link.LinkFuzz",
                    "store.rocks.StoreFilesFuzz",
                    "store.rocks.RestoreFuzz",
                    "queue.QueueRecordsFuzz",
                    "topology.SchemaFuzz",
                    "ctl.CtlFuzz",
                    "perf.PerfFuzz"),
            List.of(
                    "broker.member.CodecFuzz",
                    "broker.member.QueueLinkFuzz",
                    "management.HeadersFuzz",
                    "net.PreambleFuzz",
                    "net.PemFuzz"));

    /** They look for injections, and would take a user's pattern or the test's own socket for one. */
    private static final String SANITIZERS = Stream.of(
                    "ClojureLangHooks",
                    "Deserialization",
                    "ExpressionLanguageInjection",
                    "FilePathTraversal",
                    "LdapInjection",
                    "NamingContextLookup",
                    "OsCommandInjection",
                    "ReflectiveCall",
                    "RegexInjection",
                    "RegexRoadblocks",
                    "ScriptEngineInjection",
                    "ServerSideRequestForgery",
                    "SqlInjection",
                    "UnsafeSanitizer",
                    "XPathInjection")
            .map(name -> "com.code_intelligence.jazzer.sanitizers." + name)
            .collect(Collectors.joining(":"));

    private record Outcome(int status, String output) {}

    @TempDir
    Path folder;

    static Stream<List<String>> targets() {
        String wanted = System.getProperty("fuzz", "");
        if (wanted.contains(",")) {
            return Stream.of(List.of(wanted.split(",", -1)));
        }
        return IS_LONG || !wanted.isEmpty()
                ? TARGETS.stream()
                        .flatMap(List::stream)
                        .filter(name -> name.contains(wanted))
                        .map(List::of)
                : TARGETS.stream();
    }

    @ParameterizedTest
    @MethodSource("targets")
    void anyInputIsTakenOrRefused(List<String> targets) throws Exception {
        Outcome outcome = fuzz(targets, SECONDS, System.getProperty("input"));
        assertThat(outcome.status).as(outcome.output).isZero();
        assertThat(outcome.output).containsPattern("DONE +cov: [1-9]|Executed ");
    }

    @Test
    void aPlantedFaultIsFound() throws Exception {
        Outcome outcome = fuzz(List.of("fuzz.PlantedFault"), 120, null);
        assertThat(outcome.output).contains("the log has an error: planted");
        assertThat(outcome.status).isNotZero();
    }

    private Outcome fuzz(List<String> targets, int seconds, String input) throws Exception {
        List<String> classes = targets.stream().map(name -> "quarry." + name).toList();
        Path log = Files.createDirectories(FINDINGS).resolve(targets.get(0) + ".log");
        Process fuzzer = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx512m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:-OmitStackTraceInFastThrow",
                        "-Djava.io.tmpdir=" + folder,
                        "-Djava.library.path=" + System.getProperty("java.library.path"),
                        "-Djava.util.logging.manager=org.jboss.logmanager.LogManager",
                        "-cp",
                        System.getProperty("java.class.path"),
                        "com.code_intelligence.jazzer.Jazzer",
                        "--target_class=" + Harness.class.getName(),
                        "--target_args=" + String.join(" ", classes),
                        "--instrumentation_includes=quarry.**",
                        "--custom_hook_includes=quarry.**",
                        "--disabled_hooks=" + SANITIZERS,
                        "--reproducer_path=" + folder,
                        "-artifact_prefix=" + FINDINGS.resolve(targets.get(0) + "-"),
                        "-seed=" + Integer.getInteger("seed", 1),
                        "-max_len=8192",
                        // The heap has its own limit, and the peak that libFuzzer reads is inherited from this process.
                        "-rss_limit_mb=0",
                        "-max_total_time=" + seconds,
                        "-timeout=" + HANG_SECONDS,
                        input == null ? corpusOf(classes).toString() : input)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertThat(fuzzer.onExit())
                    .as("see %s", log)
                    .succeedsWithin(Duration.ofSeconds(seconds + 5L * HANG_SECONDS));
        } finally {
            fuzzer.destroyForcibly();
        }
        return new Outcome(fuzzer.exitValue(), withoutProgress(log));
    }

    private Path corpusOf(List<String> classes) throws Exception {
        Path corpus = Files.createDirectory(folder.resolve("corpus"));
        var inputs = new ArrayList<byte[]>();
        for (int choice = 0; choice < classes.size(); choice++) {
            for (byte[] seed : Harness.create(classes.get(choice)).seeds()) {
                inputs.add(ByteBuffer.allocate(1 + seed.length)
                        .put((byte) choice)
                        .put(seed)
                        .array());
            }
        }
        for (int i = 0; i < inputs.size(); i++) {
            Files.write(corpus.resolve("seed-" + i), inputs.get(i));
        }
        return corpus;
    }

    private static String withoutProgress(Path log) throws IOException {
        return Files.readString(log, ISO_8859_1)
                .lines()
                .filter(line -> !line.matches("INFO: Instrumented .*|#\\d+\\s+(NEW|REDUCE|pulse) .*"))
                .collect(Collectors.joining("\n"));
    }
}
