package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A real Prometheus on loopback, which scrapes every two seconds. */
final class Prometheus implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final String address = "127.0.0.1:" + BrokerProcess.freePort();
    private final Process process;

    Prometheus(Path folder, Map<String, List<String>> targetsByJob) throws IOException {
        var jobs = targetsByJob.entrySet().stream()
                .map(job ->
                        Map.of("job_name", job.getKey(), "static_configs", List.of(Map.of("targets", job.getValue()))))
                .toList();
        Path config = folder.resolve("prometheus.yaml");
        JSON.writeValue(config.toFile(), Map.of("global", Map.of("scrape_interval", "2s"), "scrape_configs", jobs));
        process = new ProcessBuilder(
                        "prometheus",
                        "--config.file=" + config,
                        "--storage.tsdb.path=" + folder.resolve("data"),
                        "--web.listen-address=" + address)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
    }

    static boolean isInstalled() {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .anyMatch(folder -> Files.isExecutable(Path.of(folder, "prometheus")));
    }

    /** The present value of each series that an expression gives. */
    List<Double> query(String expression) throws IOException {
        JsonNode answer = JSON.readTree(
                URI.create("http://" + address + "/api/v1/query?query=" + URLEncoder.encode(expression, UTF_8))
                        .toURL()
                        .openStream());
        return answer.findValues("value").stream()
                .map(value -> Double.parseDouble(value.get(1).asText().replace("Inf", "Infinity")))
                .toList();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
