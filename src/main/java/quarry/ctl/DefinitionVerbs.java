package quarry.ctl;

import static quarry.ctl.Verb.verb;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

final class DefinitionVerbs {
    private static final String STANDARD_STREAM = "-";

    private DefinitionVerbs() {}

    static List<Verb> all() {
        return List.of(
                verb("export_definitions FILE", "Writes the definitions to a file, or with - to standard output.")
                        .note("With --vhost it writes those of that virtual host alone. Only its owner can read the"
                                + " file, since it holds password hashes.")
                        .option("--format FORMAT", "json or yaml (default: by the file's name, or json).")
                        .runs(call -> {
                            Notation notation = Notation.chosen(call)
                                    .or(() -> Notation.ofFile(call.arguments.get("FILE")))
                                    .orElse(Notation.JSON);
                            save(
                                    call,
                                    "Exporting definitions",
                                    call.routeInAnyVhost("definitions"),
                                    notation.mediaType);
                        }),
                verb("import_definitions [FILE]", "Applies definitions from a file, a folder or standard input.")
                        .note("With --vhost they are those of that virtual host. Of a folder it takes the .json, .yaml"
                                + " and .yml files, as one import.")
                        .option("--format FORMAT", "json or yaml (default: by the file's name, or its first sign).")
                        .option("--dry-run", "Change nothing, and list what would be created or updated.")
                        .option("--skip-unsupported", "Leave out what Quarry does not run, and list that.")
                        .option("--skip-if-unchanged", "Has no effect: what is unchanged is always left alone.")
                        .runs(DefinitionVerbs::runImport),
                verb("backup FILE", "Saves a node's definitions and messages, for 'quarry restore'.")
                        .note("The file appears once it is complete, and only its owner can read it. With - the"
                                + " archive goes to standard output.")
                        .runs(call -> save(call, "Writing a backup", call.route("backup"), "*/*")));
    }

    private static void runImport(Call call) {
        boolean dryRun = call.arguments.has("--dry-run");
        boolean skip = call.arguments.has("--skip-unsupported");
        String file = call.arguments.find("FILE").orElse(STANDARD_STREAM);
        boolean piped = file.equals(STANDARD_STREAM);
        call.announce((dryRun ? "Comparing" : "Importing") + " definitions from "
                + (piped ? "standard input" : "\"{file}\""));
        Upload upload = piped
                ? Upload.ofInput(call.terminal.in(), Notation.chosen(call))
                : Upload.ofPath(Path.of(file), Notation.chosen(call));
        Route route =
                call.routeInAnyVhost("definitions").query("dry_run", dryRun).query("skip_unsupported", skip);
        JsonNode report = call.api()
                .send(route, "POST", upload.mediaType(), upload.body())
                .json();
        if (report.isObject()) {
            printReport(call, report);
        }
        if (!skip && !report.path("unsupported").isEmpty()) {
            throw Exit.BAD_DATA.because("the import would be refused without --skip-unsupported");
        }
    }

    private static void printReport(Call call, JsonNode report) {
        if (call.printer.isJson()) {
            call.printer.result(report);
            return;
        }
        if (call.arguments.has("--dry-run")) {
            JsonNode changes = report.path("changes");
            Columns.of("action section vhost name").print(call, Json.elements(changes));
            call.printer.remark("%d to change, %d unchanged"
                    .formatted(changes.size(), report.path("unchanged").asLong()));
        }
        for (String verdict : List.of("unsupported", "ignored")) {
            for (JsonNode entry : report.path(verdict)) {
                call.printer.aside("%s: %sline %s, %s '%s': %s"
                        .formatted(
                                verdict,
                                entry.hasNonNull("file") ? entry.path("file").asText() + ", " : "",
                                entry.path("line").asText(),
                                entry.path("section").asText(),
                                entry.path("name").asText(""),
                                entry.path("reason").asText()));
            }
        }
    }

    private static void save(Call call, String doing, Route route, String mediaType) {
        String file = call.arguments.get("FILE");
        if (!file.equals(STANDARD_STREAM)) {
            call.announce(doing + " to \"{file}\"");
            PrivateFile.write(Path.of(file), out -> call.api().download(route, mediaType, out));
            return;
        }
        try {
            call.api().download(route, mediaType, call.terminal.out());
        } catch (IOException e) {
            throw Failure.toWrite("to standard output", e);
        }
        call.printer.requireWritten();
    }
}
