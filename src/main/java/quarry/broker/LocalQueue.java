package quarry.broker;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import quarry.broker.loop.Loop;
import quarry.queue.Publication;
import quarry.queue.Settlement;
import quarry.queue.TransactionPart;
import quarry.store.Batch;

/** The way to a queue on this node: a task for its loop. */
public final class LocalQueue implements QueueHandle {
    final QueueHost host;

    LocalQueue(QueueHost host) {
        this.host = host;
    }

    @Override
    public void publish(Loop from, Publication publication, Sender sender) {
        send(from, () -> host.publish(from, publication, sender));
    }

    @Override
    public Future<Void> subscribe(Loop from, Subscribing subscribing, Recipient recipient) {
        return request(
                from,
                answer -> host.answer(answer, () -> {
                    host.subscribe(
                            subscribing,
                            new DeliveryLink(
                                    host, from, recipient, subscribing.options().acknowledgement()));
                    answer.complete();
                }));
    }

    @Override
    public Future<Void> unsubscribe(Loop from, long consumerId, Parting parting) {
        return request(from, answer -> {
            host.run(() -> host.unsubscribe(consumerId, parting));
            answer.complete();
        });
    }

    @Override
    public void signal(Loop from, long consumerId, Signal signal, long amount) {
        tell(from, () -> {
            switch (signal) {
                case CREDIT -> host.core().addCredit(consumerId, amount);
                case SLOTS -> host.core().addSlots(consumerId, (int) amount);
                case SHARED_LIMIT -> host.core().setSharedLimit(consumerId, amount != 0);
            }
        });
    }

    @Override
    public void settle(Loop from, Settlement settlement) {
        tell(from, () -> {
            host.countSettled(settlement);
            host.core().settle(settlement);
        });
    }

    @Override
    public <T> Future<T> ask(Loop from, Question<T> question) {
        return request(
                from,
                answer -> host.answer(
                        answer,
                        () -> host.core()
                                .afterEarlierPublications(
                                        () -> host.answer(answer, () -> question.putTo(host, answer)))));
    }

    @Override
    public void reconfigure(Loop from) {
        tell(from, host::reconfigure);
    }

    @Override
    public void erase(Loop from) {
        send(from, host::erase);
    }

    /** Applies a part of a committed transaction, and stores {@code alongside} in the same write. */
    Future<Void> apply(Loop from, TransactionPart part, Batch alongside, boolean repeated) {
        return request(from, answer -> host.apply(part, alongside, repeated, answer));
    }

    private void send(Loop from, Runnable command) {
        from.send(host.loop(), () -> host.receive(command));
    }

    private void tell(Loop from, Runnable command) {
        send(from, () -> host.run(command));
    }

    private <T extends @Nullable Object> Future<T> request(Loop from, Consumer<Promise<T>> question) {
        return from.ask(host.loop(), answer -> host.receive(() -> question.accept(answer)));
    }
}
