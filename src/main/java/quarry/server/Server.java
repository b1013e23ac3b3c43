package quarry.server;

import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusApplication;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The broker as a process. Quarkus opens the metrics port first, so the probes answer while the node starts. */
@Singleton
public final class Server implements QuarkusApplication {
    static final int FAILED = 1;

    private final Settings settings;
    private final Node node;
    private final Ports ports;

    Server(Settings settings, Node node, Ports ports) {
        this.settings = settings;
        this.node = node;
        this.ports = ports;
    }

    /** Serves until the process is told to stop, and returns its exit status. */
    public static int serve(@Nullable Path settingsFile) {
        CompletableFuture<Integer> status = new CompletableFuture<>();
        // Left alone, the JVM exits with 143 after SIGTERM, which supervisors report as a failure.
        Runtime.getRuntime()
                .addShutdownHook(new Thread(() -> Runtime.getRuntime().halt(status.join()), "quarry-exit"));
        Clustering.forgetAddressesQuickly();
        try {
            if (settingsFile != null) {
                SettingsFile.apply(settingsFile);
            }
            Quarkus.run(Server.class, (code, failure) -> status.complete(failure == null ? code : report(failure)));
        } catch (StartupException e) {
            status.complete(report(e));
        } finally {
            status.complete(FAILED);
        }
        return status.join();
    }

    private static int report(Throwable failure) {
        StartupFailure.explain(failure)
                .ifPresentOrElse(
                        line -> System.err.println("quarry: " + line), () -> failure.printStackTrace(System.err));
        return FAILED;
    }

    @Override
    public int run(String... args) {
        if (node.start()) {
            logListening();
        }
        Quarkus.waitForExit();
        return 0;
    }

    private void logListening() {
        Logger.getLogger(Server.class)
                .infof(
                        "Quarry is listening %s, with its data in %s",
                        ports.describe(), settings.dataDir().toAbsolutePath().normalize());
    }
}
