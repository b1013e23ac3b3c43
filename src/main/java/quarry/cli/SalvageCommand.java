package quarry.cli;

import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import quarry.salvage.Salvage;
import quarry.store.StoreException;

@Command(
        name = "salvage",
        description = "Saves what is left in a damaged data folder into an empty one, and lists what is lost.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class SalvageCommand implements Callable<Integer> {
    private static final int SAVED_IN_PART = 4;

    @Spec
    private CommandSpec command;

    @Parameters(
            paramLabel = "DAMAGED",
            description = "The data folder of a single node that is stopped. It is left as it is.")
    private Path damaged;

    @Option(names = "--data-dir", paramLabel = "FOLDER", required = true, description = "The new data folder.")
    private Path dataFolder;

    @Override
    public Integer call() {
        try {
            return Salvage.run(damaged, dataFolder, command.commandLine().getOut()::println)
                    ? ExitCode.OK
                    : SAVED_IN_PART;
        } catch (StoreException e) {
            command.commandLine().getErr().println("quarry: " + e.getMessage());
            return ExitCode.SOFTWARE;
        }
    }
}
