package quarry.cli;

import io.quarkus.runtime.annotations.QuarkusMain;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import quarry.ctl.CtlCommand;
import quarry.perf.PerfCommand;

/** The entry point. It runs before Quarkus does, so a subcommand that does not start Quarkus opens no port or store. */
@QuarkusMain
@Command(
        name = "quarry",
        description = "A message broker for RabbitMQ clients.",
        mixinStandardHelpOptions = true,
        versionProvider = Version.class,
        scope = ScopeType.INHERIT,
        subcommands = {
            ServeCommand.class,
            RestoreCommand.class,
            SalvageCommand.class,
            CtlCommand.class,
            PerfCommand.class,
            OperatorCommand.class
        })
public final class QuarryCommand {
    public static void main(String... args) {
        System.exit(commandLine().execute(args));
    }

    static CommandLine commandLine() {
        return new CommandLine(new QuarryCommand())
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((mistake, args) -> reportMistake(mistake));
    }

    /** Picocli's own report buries the mistake under the whole usage text. */
    private static int reportMistake(ParameterException mistake) {
        CommandLine line = mistake.getCommandLine();
        CommandSpec command = line.getCommandSpec();
        line.getErr().printf("quarry: %s (see '%s --help')%n", mistake.getMessage(), command.qualifiedName());
        return command.exitCodeOnInvalidInput();
    }
}
