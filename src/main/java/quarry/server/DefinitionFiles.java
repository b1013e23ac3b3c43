package quarry.server;

import io.vertx.core.Future;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.jboss.logging.Logger;
import quarry.broker.Broker;
import quarry.definitions.Import;
import quarry.definitions.ImportException;
import quarry.definitions.Source;
import quarry.definitions.StartupImport;
import quarry.topology.Change;
import quarry.topology.User;

/** Applies {@code QUARRY_DEFINITIONS} to a broker that was started without its default user. */
final class DefinitionFiles {
    private static final Logger LOG = Logger.getLogger(DefinitionFiles.class);

    /** Whom the broker's events name as the author. */
    private static final String ACTOR = "rmq-internal";

    private DefinitionFiles() {}

    /** Blocks while it reads. */
    static Future<?> apply(Path path, DefaultLogin login, Broker broker) {
        User defaultUser = User.withPassword(login.user(), login.password(), List.of(User.Role.ADMINISTRATOR.tag()));
        try {
            return StartupImport.prepare(Source.readAll(path), defaultUser, broker.schema())
                    .<Future<?>>map(prepared -> apply(prepared, path, broker))
                    .orElseGet(Future::succeededFuture);
        } catch (ImportException e) {
            throw refusal(e.reason());
        } catch (NoSuchFileException e) {
            throw refusal(e.getFile() + " does not exist");
        } catch (AccessDeniedException e) {
            throw refusal(e.getFile() + " may not be read");
        } catch (IOException e) {
            throw refusal("cannot read " + path + ": " + e.getMessage());
        }
    }

    private static Future<?> apply(Import prepared, Path path, Broker broker) {
        return broker.change(new Change.All(prepared.changes()), ACTOR)
                .onSuccess(done -> LOG.infof("Applied the definitions in %s: %s", path, prepared.summary()));
    }

    private static StartupException refusal(String cause) {
        return new StartupException("QUARRY_DEFINITIONS: " + cause);
    }
}
