package quarry.ctl;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Sends files as they are, so that the broker's errors can name their lines. */
final class DefinitionImport {
    /** The broker takes no more. */
    private static final int MAX_BYTES = 64 << 20;

    private DefinitionImport() {}

    static void run(Call call) {
        String given = call.arguments.find("FILE").orElse(DefinitionVerbs.STANDARD_STREAM);
        if (given.equals(DefinitionVerbs.STANDARD_STREAM)) {
            send(call, "standard input", call.terminal::in);
            return;
        }
        for (Path file : files(Path.of(given))) {
            send(call, file.toString(), () -> Files.newInputStream(file));
        }
    }

    private interface Opener {
        InputStream open() throws IOException;
    }

    private static List<Path> files(Path given) {
        if (!Files.isDirectory(given)) {
            return List.of(given);
        }
        try (Stream<Path> entries = Files.list(given)) {
            List<Path> files = entries.filter(Files::isRegularFile)
                    .filter(file -> !file.getFileName().toString().startsWith("."))
                    .filter(file -> Notation.ofFile(file.toString()).isPresent())
                    .sorted()
                    .toList();
            if (files.isEmpty()) {
                throw Exit.BAD_DATA.because(given + " holds no .json, .yaml or .yml file");
            }
            return files;
        } catch (IOException e) {
            throw Failure.toRead(given, e);
        }
    }

    private static byte[] read(String name, Opener source) {
        try (InputStream in = source.open()) {
            byte[] content = in.readNBytes(MAX_BYTES + 1);
            if (content.length > MAX_BYTES) {
                throw Exit.BAD_DATA.because(name + " is larger than " + (MAX_BYTES >> 20) + " MiB");
            }
            return content;
        } catch (IOException e) {
            throw Failure.toRead(name, e);
        }
    }

    private static void send(Call call, String name, Opener source) {
        boolean dryRun = call.arguments.has("--dry-run");
        call.printer.remark((dryRun ? "Comparing" : "Importing") + " definitions from " + name + " ...");
        byte[] content = read(name, source);
        Notation notation =
                Notation.chosen(call).or(() -> Notation.ofFile(name)).orElseGet(() -> Notation.ofContent(content));
        Route route = call.routeInAnyVhost("definitions")
                .query("dry_run", dryRun)
                .query("skip_unsupported", call.arguments.has("--skip-unsupported"));
        JsonNode report = call.api()
                .send(
                        route,
                        call.api()
                                .request(route)
                                .header("Content-Type", notation.mediaType)
                                .POST(BodyPublishers.ofByteArray(content)))
                .json();
        if (report.isObject()) {
            print(call, report);
        }
    }

    private static void print(Call call, JsonNode report) {
        if (call.printer.isJson()) {
            call.printer.result(report);
            return;
        }
        if (call.arguments.has("--dry-run")) {
            Columns.of("action section vhost name").print(call, Json.elements(report.path("changes")));
            call.printer.remark("%d to change, %d unchanged"
                    .formatted(
                            report.path("changes").size(),
                            report.path("unchanged").asLong()));
        }
        for (JsonNode entry : report.path("unsupported")) {
            call.printer.aside("Unsupported, line %s: %s '%s': %s"
                    .formatted(
                            entry.path("line").asText(),
                            entry.path("section").asText(),
                            entry.path("name").asText(),
                            entry.path("reason").asText()));
        }
    }
}
