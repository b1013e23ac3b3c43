package quarry.cli;

import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import quarry.server.Server;

@Command(
        name = "serve",
        description = "Runs the broker until it gets SIGTERM or Ctrl-C.",
        footer =
                "%nSettings are variables such as QUARRY_DATA_DIR, QUARRY_BIND and QUARRY_AMQP_PORT; see docs/configuration.md.")
final class ServeCommand implements Callable<Integer> {
    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "A file of QUARRY_NAME=value lines. The environment overrides it.")
    private @Nullable Path settingsFile;

    @Override
    public Integer call() {
        return Server.serve(settingsFile);
    }
}
