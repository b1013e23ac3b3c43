package quarry.broker;

import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import quarry.broker.report.Metric;
import quarry.message.BrokerException;
import quarry.message.Message;
import quarry.message.ReplyCode;
import quarry.queue.Browse;
import quarry.queue.BrowsePage;
import quarry.queue.Fetch;
import quarry.queue.QueueStatus;
import quarry.queue.Subscriber;
import quarry.queue.TransactionPart;
import quarry.topology.DeleteCondition;

/** Something to ask of a queue, as plain data that can be sent to another node. It sees the publications before it. */
sealed interface Question<T> {
    /** Runs on the queue's loop. It may throw a {@code BrokerException}. */
    void putTo(QueueHost queue, Promise<T> answer);

    /** Whether a question failed because its queue is deleted. */
    static boolean isGone(Throwable refusal) {
        return refusal instanceof BrokerException known && known.code() == ReplyCode.NOT_FOUND;
    }

    /** Counts as a use of the queue, as a declaration does. */
    record Status() implements Question<QueueStatus> {
        @Override
        public void putTo(QueueHost queue, Promise<QueueStatus> answer) {
            queue.core().markUsed();
            answer.complete(queue.currentStatus());
        }
    }

    record Purge() implements Question<Long> {
        @Override
        public void putTo(QueueHost queue, Promise<Long> answer) {
            queue.currentStatus();
            queue.core().purge(answer::complete);
        }
    }

    record Look(Browse request) implements Question<BrowsePage> {
        @Override
        public void putTo(QueueHost queue, Promise<BrowsePage> answer) {
            queue.core().browse(request, answer::complete);
        }
    }

    /** The first step of a deletion: if the conditions hold, the queue stops and tells how many messages it had. */
    record Close(Set<DeleteCondition> conditions) implements Question<Long> {
        @Override
        public void putTo(QueueHost queue, Promise<Long> answer) {
            answer.complete(queue.closeIf(conditions));
        }
    }

    /** Messages from the head, until there are no more or one of the limits is reached. */
    record Get(Subscriber.Acknowledgement acknowledgement, boolean overridesPause, int maxMessages, long maxBytes)
            implements Question<List<Fetched>> {
        @Override
        public void putTo(QueueHost queue, Promise<List<Fetched>> answer) {
            queue.core().fetch(new Fetch() {
                private final List<Fetched> found = new ArrayList<>(1);
                private long bytes;

                @Override
                public Subscriber.Acknowledgement acknowledgement() {
                    return acknowledgement;
                }

                @Override
                public boolean overridesPause() {
                    return overridesPause;
                }

                @Override
                public void deliver(long position, Message message, boolean redelivered, long remaining) {
                    queue.counters().addDeliveries(Metric.ofGet(acknowledgement), 1, redelivered ? 1 : 0);
                    found.add(new Fetched(queue.epoch(), position, message, redelivered, remaining));
                    bytes += message.memoryBytes();
                    if (!wantsMore()) {
                        answer.complete(found);
                    }
                }

                @Override
                public boolean wantsMore() {
                    return found.size() < maxMessages && bytes < maxBytes;
                }

                @Override
                public void empty() {
                    queue.counters().add(Metric.GET_EMPTY, found.isEmpty() ? 1 : 0);
                    answer.complete(found);
                }
            });
        }
    }

    /**
     * Whether a part of a transaction fits. If it settles messages, the answer also waits until those are in the store, so
     * that the transaction's record cannot name a position that a restart would give to another message.
     */
    record Prepare(TransactionPart part) implements Question<Boolean> {
        @Override
        public void putTo(QueueHost queue, Promise<Boolean> answer) {
            boolean fits = queue.core().hasRoomFor(part);
            if (fits
                    && !part.settlements().isEmpty()
                    && queue.declared().identity().isDurable()) {
                queue.core().afterWrite(() -> answer.complete(true));
            } else {
                answer.complete(fits);
            }
        }
    }
}
