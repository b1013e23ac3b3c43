package quarry.ctl;

import static quarry.ctl.Verb.verb;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

final class DefinitionVerbs {
    static final String STANDARD_STREAM = "-";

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
                                + " and .yml files, in the order of their names.")
                        .option("--format FORMAT", "json or yaml (default: by the file's name, or its first sign).")
                        .option("--dry-run", "Change nothing, and list what would be created or updated.")
                        .option("--skip-unsupported", "Leave out what Quarry does not run, and list that.")
                        .option("--skip-if-unchanged", "Has no effect: what is unchanged is always left alone.")
                        .runs(DefinitionImport::run),
                verb("backup FILE", "Saves a node's definitions and messages, for 'quarry restore'.")
                        .note("The file appears once it is complete, and only its owner can read it. With - the"
                                + " archive goes to standard output.")
                        .runs(call -> save(call, "Writing a backup", call.route("backup"), "*/*")));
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
