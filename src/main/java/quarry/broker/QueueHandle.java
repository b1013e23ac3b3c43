package quarry.broker;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import quarry.queue.Publication;
import quarry.queue.QueueCore;
import quarry.queue.Settlement;
import quarry.queue.Subscriber;
import quarry.queue.TransactionPart;
import quarry.store.Batch;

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
        send(from, () -> host.publish(from, publication, sender));
    }

    Future<Void> subscribe(Loop from, long id, Subscriber.Options options, boolean sharedLimit, Recipient recipient) {
        return request(from, answer -> {
            host.subscribe(id, options, new DeliveryLink(host, from, recipient, options.acknowledgement()));
            host.core().setSharedLimit(id, sharedLimit);
            answer.complete();
        });
    }

    /** The answer follows the consumer's last delivery. */
    Future<Void> unsubscribe(Loop from, long id) {
        return this.<Void>request(from, answer -> {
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
        tell(from, core -> {
            host.countSettled(settlement);
            core.settle(settlement);
        });
    }

    <T> Future<T> ask(Loop from, Question<T> question) {
        return request(
                from,
                answer -> host.core()
                        .afterEarlierPublications(() -> host.answer(answer, same -> question.putTo(host, same))));
    }

    /** The last step of a deletion, once that is committed. */
    void erase(Loop from) {
        send(from, host::erase);
    }

    void reconfigure(Loop from) {
        tell(from, core -> host.reconfigure());
    }

    /** Applies a part of a committed transaction, and stores {@code alongside} in the same write. */
    Future<Void> apply(Loop from, TransactionPart part, Batch alongside, boolean recovered) {
        return from.ask(host.loop(), answer -> host.onceDefined(() -> host.apply(part, alongside, recovered, answer)));
    }

    private void send(Loop from, Runnable command) {
        from.send(host.loop(), () -> host.onceDefined(command));
    }

    private void tell(Loop from, Consumer<QueueCore> command) {
        send(from, () -> host.run(() -> command.accept(host.core())));
    }

    private <T extends @Nullable Object> Future<T> request(Loop from, Consumer<Promise<T>> question) {
        return from.ask(host.loop(), answer -> host.onceDefined(() -> host.answer(answer, question)));
    }
}
