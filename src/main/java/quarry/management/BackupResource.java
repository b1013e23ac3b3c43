package quarry.management;

import io.vertx.core.Future;
import jakarta.inject.Singleton;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import java.io.IOException;
import java.util.concurrent.CompletionStage;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;
import quarry.management.Download.Piece;
import quarry.message.LogText;
import quarry.store.Backups;
import quarry.store.Backups.Backup;
import quarry.store.StoreException;
import quarry.topology.User.Role;

/** Downloads a backup of this node. */
@Path("/api")
@Singleton
public final class BackupResource {
    private static final Logger LOG = Logger.getLogger(BackupResource.class);

    private volatile @Nullable Backups backups;

    public void open(Backups ofThisNode) {
        backups = ofThisNode;
    }

    @GET
    @Path("backup")
    @Allow(Role.ADMINISTRATOR)
    public CompletionStage<Void> download(@Context Call call) {
        return call.offLoop(this::take)
                .compose(backup -> send(call, backup).eventually(() -> call.offLoop(() -> close(backup))))
                .onSuccess(ending -> LOG.info(LogText.of("user '%s' %s a backup"
                        .formatted(call.user().name(), ending == Download.Ending.WHOLE ? "took" : "did not finish"))))
                .<Void>mapEmpty()
                .toCompletionStage();
    }

    private Backup take() {
        try {
            Backups source = backups;
            if (source == null) {
                throw ApiException.unavailable("the node is starting");
            }
            return source.take();
        } catch (StoreException e) {
            throw ApiException.unavailable(String.valueOf(e.getMessage()));
        }
    }

    private static Future<Download.Ending> send(Call call, Backup backup) {
        return call.stream(
                "application/zip", () -> call.offLoop(() -> new Piece(backup.nextPiece(), backup.isComplete())));
    }

    private static Backup close(Backup backup) {
        try {
            backup.close();
        } catch (IOException e) {
            LOG.warn("A backup's checkpoint stays on disk until the next start", e);
        }
        return backup;
    }
}
