package quarry.broker;

import io.vertx.core.Future;
import org.jspecify.annotations.Nullable;
import quarry.broker.loop.Loop;
import quarry.message.BrokerException;
import quarry.message.ReplyCode;
import quarry.queue.Publication;
import quarry.queue.Settlement;

/** Answers for the queues that a tenure no longer has. One that is over cannot tell what is deleted, and says nothing. */
final class DeletedQueue implements QueueHandle {
    private final Tenure tenure;

    DeletedQueue(Tenure tenure) {
        this.tenure = tenure;
    }

    @Override
    public void publish(Loop from, Publication publication, Sender sender) {
        if (!tenure.isFrozen()) {
            from.later(sender::safe);
            from.later(sender::credited);
        }
    }

    @Override
    public Future<Void> subscribe(Loop from, Subscribing subscribing, Recipient recipient) {
        return refuse(from);
    }

    @Override
    public Future<Void> unsubscribe(Loop from, long consumerId, Parting parting) {
        return this.<Void>refuse(from).otherwiseEmpty();
    }

    @Override
    public void signal(Loop from, long consumerId, Signal signal, long amount) {}

    @Override
    public void settle(Loop from, Settlement settlement) {}

    @Override
    public <T> Future<T> ask(Loop from, Question<T> question) {
        return refuse(from);
    }

    private <T extends @Nullable Object> Future<T> refuse(Loop from) {
        return from.ask(from, answer -> {
            if (!tenure.isFrozen()) {
                answer.fail(new BrokerException(ReplyCode.NOT_FOUND, "the queue is deleted"));
            }
        });
    }
}
