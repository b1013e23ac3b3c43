package quarry.broker;

import io.vertx.core.Future;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import quarry.store.Batch;
import quarry.store.Store;
import quarry.topology.Catalog;

/** The one owner of all definitions. It makes every change on one loop, and answers after the sync. */
final class Definitions {
    final Loop loop;
    final Catalog catalog = new Catalog(this::write);

    private final Store store;

    /** For each batch under way, oldest first, what waits for it. */
    private final Deque<List<Runnable>> unsynced = new ArrayDeque<>();

    Definitions(Loop loop, Store store) {
        this.loop = loop;
        this.store = store;
    }

    /** Even a change that stores nothing waits: it may rest on another client's, which a crash could still undo. */
    <T> Future<T> change(Loop from, Supplier<T> change) {
        return from.ask(loop, answer -> {
            T result = change.get();
            whenSynced(() -> answer.complete(result));
        });
    }

    void whenSynced(Runnable action) {
        if (unsynced.isEmpty()) {
            action.run();
        } else {
            unsynced.getLast().add(action);
        }
    }

    private void write(Batch batch) {
        unsynced.add(new ArrayList<>());
        store.write(batch, () -> loop.execute(() -> unsynced.remove().forEach(Runnable::run)));
    }
}
