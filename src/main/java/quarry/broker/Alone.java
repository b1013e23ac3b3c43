package quarry.broker;

import io.vertx.core.Future;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import quarry.broker.loop.Loop;
import quarry.queue.TransactionPart;
import quarry.store.Batch;
import quarry.topology.Catalog;
import quarry.topology.Change;
import quarry.topology.Change.Effect;
import quarry.topology.DeclaredQueue;
import quarry.topology.Origin;

/** A single node. It runs every queue on its own store, and answers a change after its sync. */
final class Alone implements Arrangement {
    private final Node node;
    private final Tenure tenure;

    /** For each batch of definitions under way, oldest first, what waits for it. */
    private final Deque<List<Runnable>> unsynced = new ArrayDeque<>();

    Alone(Node node) {
        this.node = node;
        this.tenure = new Tenure(node, node.store, Tenure.Scope.EVERYTHING);
    }

    @Override
    public Future<Void> start(Change setUp) {
        return node.definitions
                .load(Catalog.Keeping.DURABLE)
                .compose(loaded -> node.definitions.loop.call(tenure::recover))
                .compose(recovered -> node.change(new Change.DeleteTransient(), Node.INTERNAL_USER))
                .compose(done -> node.change(setUp, Node.INTERNAL_USER))
                .mapEmpty();
    }

    @Override
    public QueueHandle open(DeclaredQueue<QueueHandle> queue) {
        return tenure.open(queue);
    }

    /** Even a change that stores nothing waits: it may rest on another client's, which a crash could still undo. */
    @Override
    public Future<Effect> change(Loop from, Change change, String actor) {
        Definitions definitions = node.definitions;
        return from.ask(definitions.loop, answer -> {
            Effect effect = definitions.apply(
                    change, Origin.SINGLE_NODE.withRoom(node.capacity.hasRoomForDefinitions()), actor);
            Batch batch = definitions.takeBatch();
            if (!batch.isEmpty()) {
                unsynced.add(new ArrayList<>());
                node.store.write(
                        batch,
                        () -> definitions.loop.execute(() -> unsynced.remove().forEach(Runnable::run)));
            }
            // A queue's definition must be ahead of its first message in the store, or a crash could orphan that.
            tenure.startOpened();
            Supplier<Future<Void>> enforcement = definitions.takeEnforcement();
            whenSynced(() -> enforcement.get().map(effect).onComplete(answer));
        });
    }

    private void whenSynced(Runnable action) {
        if (unsynced.isEmpty()) {
            action.run();
        } else {
            unsynced.getLast().add(action);
        }
    }

    @Override
    public Future<Void> commit(Loop from, Map<DeclaredQueue<QueueHandle>, TransactionPart> parts) {
        return tenure.transactions.commit(from, parts, false);
    }

    @Override
    public Future<Survey.Findings> survey(Survey survey) {
        return survey.askHere(node);
    }

    @Override
    public Future<Void> halt() {
        return tenure.halt();
    }

    @Override
    public Future<Void> stop() {
        return tenure.halt().compose(halted -> tenure.drain());
    }
}
