package quarry.operator;

import io.quarkus.bootstrap.logging.InitialConfigurator;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jboss.logmanager.formatters.PatternFormatter;
import org.jboss.logmanager.handlers.ConsoleHandler;

/** Quarkus holds log records back until it has started, which in the operator it never does. */
final class OperatorLog {
    private OperatorLog() {}

    static void open() {
        Logger.getLogger("").setLevel(Level.WARNING);
        Logger.getLogger("quarry").setLevel(Level.INFO);
        // It warns of every kind that is in version v1alpha1.
        Logger.getLogger("io.fabric8.kubernetes.client.dsl.internal.VersionUsageUtils")
                .setLevel(Level.OFF);
        var console = new ConsoleHandler(new PatternFormatter("%d{yyyy-MM-dd HH:mm:ss.SSS} %-5p %s%e%n"));
        console.setLevel(Level.INFO);
        InitialConfigurator.DELAYED_HANDLER.setHandlers(new Handler[] {console});
    }
}
