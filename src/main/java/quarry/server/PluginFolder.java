package quarry.server;

import io.quarkus.runtime.ImageMode;
import io.quarkus.runtime.util.ExceptionUtil;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import quarry.message.BrokerException;
import quarry.message.FileProblem;
import quarry.plugin.host.Plugins;
import quarry.routing.ExchangeTypes;

/** Loads the plugins. One that cannot be loaded stops the start, since it may be all that keeps some clients out. */
final class PluginFolder {
    private static final Logger LOG = Logger.getLogger(PluginFolder.class);

    private PluginFolder() {}

    /** Those that were built in as dependencies, and those in the folder's jars. */
    static Plugins load(Optional<Path> folder) {
        ClassLoader own = Plugins.class.getClassLoader();
        try {
            Plugins plugins =
                    Plugins.foundBy(folder.map(path -> withJarsIn(path, own)).orElse(own));
            ExchangeTypes types = new ExchangeTypes(plugins.exchangeTypes());
            plugins.all().forEach(plugin -> LOG.info("Loaded the " + plugin));
            if (!plugins.exchangeTypes().isEmpty()) {
                LOG.info("The exchange types are " + String.join(", ", types.names()));
            }
            return plugins;
        } catch (BrokerException clash) {
            throw new StartupException(clash.reason());
        } catch (ServiceConfigurationError | LinkageError failure) {
            Throwable cause = ExceptionUtil.getRootCause(failure);
            throw new StartupException(
                    "cannot load a plugin: " + failure.getMessage() + (cause == failure ? "" : ": " + cause));
        }
    }

    /** All jars share one loader, so a plugin finds the libraries that lie beside it. */
    private static ClassLoader withJarsIn(Path folder, ClassLoader parent) {
        if (ImageMode.current().isNativeImage()) {
            throw new StartupException("QUARRY_PLUGINS_DIR is set, but a native executable cannot load jars");
        }
        List<URL> jars = new ArrayList<>();
        Path reading = folder;
        try (Stream<Path> files = Files.list(folder)) {
            for (Path jar : files.filter(PluginFolder::isJar).sorted().toList()) {
                reading = jar;
                // A class loader would pass over a damaged jar without a word.
                new JarFile(jar.toFile()).close();
                jars.add(jar.toUri().toURL());
            }
        } catch (IOException e) {
            throw new StartupException("cannot read plugins from " + reading + ": " + FileProblem.of(e));
        }
        return new URLClassLoader("plugins", jars.toArray(URL[]::new), parent);
    }

    private static boolean isJar(Path file) {
        String name = file.getFileName().toString();
        return name.endsWith(".jar") && !name.startsWith(".");
    }
}
