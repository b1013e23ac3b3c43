package quarry.broker;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.LinkedHashSet;
import java.util.Set;
import quarry.message.BrokerException;
import quarry.queue.QueueStatus;
import quarry.store.Batch;
import quarry.topology.Change;
import quarry.topology.DeleteCondition;
import quarry.topology.Lifetime;

/** Decides when one queue goes, has that put into the definitions, and keeps those waiting who must not hear of it before. */
final class QueueDeletion {
    /** How long a queue that would go with its last consumer waits for one that was only cut off. */
    private static final long SPARE_MILLIS = 10_000;

    private final QueueHost queue;
    private final Set<Runnable> waiting = new LinkedHashSet<>(0);
    private long sparedUntilMillis;
    private boolean done;

    QueueDeletion(QueueHost queue) {
        this.queue = queue;
    }

    /** Gives the number of messages that go with the queue. Throws a {@code BrokerException} unless the conditions hold. */
    Future<Long> startIf(Set<DeleteCondition> conditions, String actor) {
        QueueStatus status = queue.currentStatus();
        long messages = status.ready() + status.postponed();
        if (conditions.contains(DeleteCondition.IF_EMPTY) && messages + queue.strandedCount() > 0) {
            throw BrokerException.preconditionFailed(queue.declared() + " not empty");
        }
        if (conditions.contains(DeleteCondition.IF_UNUSED) && status.consumers() > 0) {
            throw BrokerException.preconditionFailed(queue.declared() + " in use");
        }
        return start(actor).map(messages);
    }

    void spareForAWhile() {
        sparedUntilMillis = queue.loop().nowMillis() + SPARE_MILLIS;
        queue.loop().after(SPARE_MILLIS + SPARE_MILLIS / 10).onSuccess(over -> queue.run(() -> {}));
    }

    void startIfUnused() {
        boolean abandoned = queue.declared().definition().lifetime() == Lifetime.AUTO_DELETE
                && queue.core().isAbandoned()
                && queue.loop().nowMillis() >= sparedUntilMillis;
        if (!queue.isHalted() && (abandoned || queue.core().hasExpired())) {
            start(Node.INTERNAL_USER);
        }
    }

    /**
     * In a cluster, the queue's own group decides first. A leader that was replaced without knowing it would otherwise
     * delete what the next one has stored, and so would a request that arrives after the failover.
     */
    Future<Void> start(String actor) {
        queue.close();
        Promise<Void> decided = Promise.promise();
        if (queue.tenure().scope.isReplicated()) {
            Batch mark = new Batch();
            queue.core().doom(mark);
            queue.tenure().store.write(mark, () -> queue.loop().execute(decided::complete));
        } else {
            decided.complete();
        }
        return decided.future().onSuccess(marked -> ask(actor));
    }

    /** Others wait for a closed queue to be erased, so it asks until it is. */
    private void ask(String actor) {
        queue.node()
                .arrangement
                .change(queue.loop(), new Change.DeleteQueue(queue.declared()), actor)
                .onFailure(noMajority -> {
                    if (!queue.tenure().isFrozen()) {
                        ask(actor);
                    }
                });
    }

    /** A deletion that a crash could still undo must not be what confirms a message or answers a question. */
    void whenDone(Runnable answer) {
        if (done) {
            answer.run();
        } else {
            waiting.add(answer);
        }
    }

    void forget(Runnable answer) {
        waiting.remove(answer);
    }

    void done() {
        done = true;
        waiting.forEach(Runnable::run);
        waiting.clear();
    }
}
