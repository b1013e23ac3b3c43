package quarry.broker;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import quarry.message.BrokerException;
import quarry.message.ReplyCode;
import quarry.queue.Publication;
import quarry.queue.QueueCore;
import quarry.queue.QueueStatus;
import quarry.queue.Settlement;
import quarry.queue.Subscriber;
import quarry.queue.TransactionPart;
import quarry.store.Batch;
import quarry.topology.DeleteCondition;

/**
 * The only way to a queue. The caller names its own loop, on which every answer arrives. Commands from one loop keep
 * their order, and so do the answers and deliveries that come back, so it does not matter where the queue runs.
 *
 * <p>Once the queue is deleted, questions fail with {@code NOT_FOUND} and other commands do nothing.
 */
final class QueueHandle {
    private final QueueHost host;

    QueueHandle(QueueHost host) {
        this.host = host;
    }

    void publish(Loop from, Publication publication, Sender sender) {
        from.send(host.loop(), () -> host.publish(from, publication, sender));
    }

    Future<Void> subscribe(Loop from, long id, Subscriber.Options options, boolean sharedLimit, Recipient recipient) {
        return ask(from, answer -> {
            host.subscribe(id, options, new DeliveryLink(host, from, recipient));
            host.core().setSharedLimit(id, sharedLimit);
            answer.complete();
        });
    }

    /** The answer follows the consumer's last delivery. */
    Future<Void> unsubscribe(Loop from, long id) {
        return this.<Void>ask(from, answer -> {
                    host.unsubscribe(id);
                    answer.complete();
                })
                .otherwiseEmpty();
    }

    void addCredit(Loop from, long id, long bytes) {
        tell(from, core -> core.addCredit(id, bytes));
    }

    void setSharedLimit(Loop from, long id, boolean shared) {
        tell(from, core -> core.setSharedLimit(id, shared));
    }

    void addSlots(Loop from, long id, int slots) {
        tell(from, core -> core.addSlots(id, slots));
    }

    void settle(Loop from, Settlement settlement) {
        tell(from, core -> core.settle(settlement));
    }

    Future<Optional<Fetched>> fetch(Loop from, Subscriber.Acknowledgement acknowledgement) {
        return askAfterPublications(from, answer -> host.fetch(acknowledgement, answer));
    }

    /** Counts as a use of the queue, as a declaration does. */
    Future<QueueStatus> status(Loop from) {
        return askAfterPublications(from, answer -> {
            host.core().markUsed();
            answer.complete(host.currentStatus());
        });
    }

    Future<Long> purge(Loop from) {
        return askAfterPublications(from, answer -> {
            host.currentStatus();
            host.core().purge(answer::complete);
        });
    }

    /** The first step of a deletion: if the conditions hold, the queue stops and tells how many messages it had. */
    Future<Long> close(Loop from, Set<DeleteCondition> conditions) {
        return this.<Long>askAfterPublications(from, answer -> answer.complete(host.closeIf(conditions)))
                .recover(refusal -> isGone(refusal) ? Future.succeededFuture(0L) : Future.failedFuture(refusal));
    }

    private static boolean isGone(Throwable refusal) {
        return refusal instanceof BrokerException known && known.code() == ReplyCode.NOT_FOUND;
    }

    /** The last step of a deletion, once that is committed. */
    void erase(Loop from) {
        from.send(host.loop(), host::erase);
    }

    void reconfigure(Loop from) {
        tell(from, core -> {
            core.configure(host.declared().settings());
            // A policy that lets idle queues expire must not delete those that were idle before it.
            core.markUsed();
        });
    }

    /**
     * Tells whether a part of a transaction fits. If it settles messages, the answer also waits until those are in the
     * store, so that the transaction's record cannot name a position that a restart would give to another message.
     */
    Future<Boolean> prepare(Loop from, TransactionPart part) {
        return this.<Boolean>askAfterPublications(from, answer -> {
                    boolean fits = host.core().hasRoomFor(part);
                    if (fits
                            && !part.settlements().isEmpty()
                            && host.declared().identity().isDurable()) {
                        host.core().afterWrite(() -> answer.complete(true));
                    } else {
                        answer.complete(fits);
                    }
                })
                .otherwise(true);
    }

    /** Applies a part of a committed transaction, and stores {@code alongside} in the same write. */
    Future<Void> apply(Loop from, TransactionPart part, Batch alongside, boolean recovered) {
        return from.ask(host.loop(), answer -> host.apply(part, alongside, recovered, answer));
    }

    private void tell(Loop from, Consumer<QueueCore> command) {
        from.send(host.loop(), () -> host.run(() -> command.accept(host.core())));
    }

    private <T extends @Nullable Object> Future<T> ask(Loop from, Consumer<Promise<T>> question) {
        return from.ask(host.loop(), answer -> host.answer(answer, question));
    }

    private <T> Future<T> askAfterPublications(Loop from, Consumer<Promise<T>> question) {
        return ask(from, answer -> host.core().afterEarlierPublications(() -> host.answer(answer, question)));
    }
}
