package quarry.broker;

import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
import quarry.store.Batch;
import quarry.topology.DeclaredQueue;
import quarry.topology.DeleteCondition;

/** Something to ask of a queue, as plain data that can be sent to another node. It sees the publications before it. */
public sealed interface Question<T> {
    /** Runs on the queue's loop. It may throw a {@code BrokerException}. */
    void putTo(QueueHost queue, Promise<T> answer);

    /** Whether a question failed because its queue is deleted. */
    static boolean isGone(Throwable refusal) {
        return refusal instanceof BrokerException known && known.code() == ReplyCode.NOT_FOUND;
    }

    /** Whether it failed because a cluster has no majority for it. */
    static boolean isUnavailable(Throwable refusal) {
        return refusal instanceof BrokerException known && known.code() == ReplyCode.RESOURCE_ERROR;
    }

    /** The question for a new leader, when the last one may have carried it out. */
    default Question<T> repeated() {
        return this;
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

    /** If the conditions hold, the queue stops, has itself deleted, and tells how many messages it had. */
    record Close(Set<DeleteCondition> conditions, String actor) implements Question<Long> {
        @Override
        public void putTo(QueueHost queue, Promise<Long> answer) {
            queue.deletion.startIf(conditions, actor).onComplete(answer);
        }
    }

    /**
     * Messages from the head, until there are no more or one of the limits is reached.
     *
     * @param held how many deliveries the asking channel has not settled
     */
    record Get(
            Subscriber.Acknowledgement acknowledgement,
            int held,
            boolean overridesPause,
            int maxMessages,
            long maxBytes)
            implements Question<List<Fetched>> {
        @Override
        public void putTo(QueueHost queue, Promise<List<Fetched>> answer) {
            if (acknowledgement == Subscriber.Acknowledgement.MANUAL && held >= queue.maxHeldByEach()) {
                throw BrokerException.preconditionFailed(
                        "unacknowledged deliveries have used up their memory, and this channel holds " + held);
            }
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
            // After a failover its deliveries are with others, and its publishes must not be committed without them.
            boolean isCurrent = part.settlements().stream().allMatch(one -> one.epoch() == queue.epoch());
            boolean fits = isCurrent && queue.core().hasRoomFor(part);
            if (fits
                    && !part.settlements().isEmpty()
                    && queue.declared().identity().isDurable()) {
                queue.core().afterWrite(() -> answer.complete(true));
            } else {
                answer.complete(fits);
            }
        }
    }

    /** Has the queue's tenure keep a transaction's record and see to all its parts. */
    record Commit(Map<Long, TransactionPart> parts, boolean again) implements Question<Boolean> {
        /** This node may be a moment behind the asking one with a declaration. */
        private static final long UNKNOWN_QUEUE_MILLIS = 2;

        public static Commit of(Map<DeclaredQueue<QueueHandle>, TransactionPart> parts) {
            Map<Long, TransactionPart> byId = new LinkedHashMap<>();
            parts.forEach((queue, part) -> byId.put(queue.identity().id(), part));
            return new Commit(byId, false);
        }

        @Override
        public Question<Boolean> repeated() {
            return new Commit(parts, true);
        }

        @Override
        public void putTo(QueueHost queue, Promise<Boolean> answer) {
            Definitions definitions = queue.node().definitions;
            if (!parts.keySet().stream().allMatch(definitions::hasHeardOf)) {
                queue.loop().after(UNKNOWN_QUEUE_MILLIS).onSuccess(waited -> putTo(queue, answer));
                return;
            }
            Map<DeclaredQueue<QueueHandle>, TransactionPart> known = new LinkedHashMap<>();
            parts.forEach((id, part) ->
                    Optional.ofNullable(definitions.findQueue(id)).ifPresent(target -> known.put(target, part)));
            queue.tenure()
                    .transactions
                    .commit(queue.loop(), known, again)
                    .map(true)
                    .onComplete(answer);
        }
    }

    /** Applies a part of a transaction whose record another tenure keeps, and answers when that may go. */
    record Apply(TransactionPart part, boolean again) implements Question<Boolean> {
        @Override
        public Question<Boolean> repeated() {
            return new Apply(part, true);
        }

        @Override
        public void putTo(QueueHost queue, Promise<Boolean> answer) {
            Promise<Void> applied = Promise.promise();
            applied.future()
                    .onFailure(answer::fail)
                    .onSuccess(done -> queue.core().afterSync(() -> answer.complete(true)));
            queue.apply(part, new Batch(), again, applied);
        }
    }
}
