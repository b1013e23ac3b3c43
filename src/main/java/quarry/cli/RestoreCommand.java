package quarry.cli;

import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import quarry.store.StoreException;
import quarry.store.rocks.Restore;

@Command(name = "restore", description = "Unpacks a backup into an empty data folder, for a broker to start on.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class RestoreCommand implements Callable<Integer> {
    @Spec
    private CommandSpec command;

    @Parameters(
            paramLabel = "FILE",
            description =
                    "An archive from 'quarry ctl backup', or the data folder of a stopped node whose cluster is lost.")
    private Path archive;

    @Option(
            names = "--data-dir",
            paramLabel = "FOLDER",
            defaultValue = "${env:QUARRY_DATA_DIR:-./data}",
            description = "Default: QUARRY_DATA_DIR, or else ./data.")
    private Path dataFolder;

    @Override
    public Integer call() {
        try {
            Restore.run(archive, dataFolder);
        } catch (StoreException e) {
            command.commandLine().getErr().println("quarry: " + e.getMessage());
            return ExitCode.SOFTWARE;
        }
        command.commandLine().getOut().println("Restored " + archive + " into " + dataFolder);
        return ExitCode.OK;
    }
}
