package quarry.broker;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import quarry.broker.loop.Loop;
import quarry.message.ByteReader;
import quarry.queue.TransactionPart;
import quarry.store.Batch;
import quarry.store.Family;
import quarry.store.Keys;
import quarry.store.StoreReader;
import quarry.topology.DeclaredQueue;

/**
 * Makes a transaction all or nothing across queues. Its parts are synced in one batch before any queue sees them, and a
 * restart or a new leader applies those that are left. A queue on the same store deletes its part in the write that stores
 * its effect. One elsewhere says when it has synced its part, so a failure can repeat that, marked redelivered.
 */
public final class TransactionLog {
    /** A part from before this tenure. */
    record LeftPart(long queueId, TransactionPart part, Batch removal) {}

    private final Definitions definitions;
    private final Tenure tenure;
    private final AtomicLong sequence = new AtomicLong();

    TransactionLog(Definitions definitions, Tenure tenure) {
        this.definitions = definitions;
        this.tenure = tenure;
    }

    /**
     * Completes on {@code from} when every queue has applied its part.
     *
     * @param repeated whether an earlier leader may have committed the same
     */
    public Future<Void> commit(Loop from, Map<DeclaredQueue<QueueHandle>, TransactionPart> parts, boolean repeated) {
        long number = sequence.incrementAndGet();
        Batch record = new Batch();
        List<Supplier<Future<Void>>> applications = new ArrayList<>();
        parts.forEach((queue, part) -> {
            Batch removal = new Batch();
            TransactionPart durable = queue.identity().isDurable() ? part.toKeep(queue.settings()) : null;
            if (durable != null && !durable.isEmpty()) {
                byte[] key = Keys.inGroup(tenure.scope.firstGroup())
                        .writeLong(number)
                        .writeLong(queue.identity().id())
                        .finish();
                record.put(Family.TRANSACTIONS, key, durable.encode());
                removal.delete(Family.TRANSACTIONS, key);
            }
            applications.add(() -> apply(from, queue, part, removal, repeated));
        });
        Promise<Void> synced = Promise.promise();
        if (record.isEmpty()) {
            synced.complete();
        } else {
            record.requireSync();
            tenure.store.write(record, () -> from.execute(synced::complete));
        }
        return synced.future()
                .compose(done ->
                        Future.all(applications.stream().map(Supplier::get).toList()))
                .mapEmpty();
    }

    private Future<Void> apply(
            Loop from, DeclaredQueue<QueueHandle> queue, TransactionPart part, Batch removal, boolean repeated) {
        LocalQueue here = tenure.find(queue.identity().id());
        Future<Void> applied = here != null
                ? here.apply(from, part, removal, repeated)
                : queue.handle().ask(from, new Question.Apply(part, repeated)).compose(synced -> discard(removal));
        return applied.recover(refusal -> Question.isGone(refusal) ? discard(removal) : Future.failedFuture(refusal));
    }

    private Future<Void> discard(Batch removal) {
        if (!removal.isEmpty()) {
            tenure.store.write(removal, () -> {});
        }
        return Future.succeededFuture();
    }

    Deque<LeftPart> readLeftParts(StoreReader reader) {
        Deque<LeftPart> left = new ArrayDeque<>();
        reader.scan(Family.TRANSACTIONS, tenure.scope.firstKey(), tenure.scope.endKey(), (key, value) -> {
            ByteReader numbers = new ByteReader(key, Keys.GROUP_BYTES, key.length);
            sequence.accumulateAndGet(numbers.readLong(), Math::max);
            Batch removal = new Batch();
            removal.delete(Family.TRANSACTIONS, key);
            return left.add(new LeftPart(numbers.readLong(), TransactionPart.decode(value.readRest()), removal));
        });
        return left;
    }

    /** Applies the parts in their order. It does not wait for queues elsewhere, whose tenure may be waiting for this one. */
    Future<Void> replay(Deque<LeftPart> left, Loop loop) {
        Promise<Void> done = Promise.promise();
        replayNext(left, loop, done);
        return done.future();
    }

    private void replayNext(Deque<LeftPart> left, Loop loop, Promise<Void> done) {
        LeftPart next = left.poll();
        if (next == null) {
            done.complete();
            return;
        }
        DeclaredQueue<QueueHandle> queue = definitions.findQueue(next.queueId);
        Future<Void> applied =
                queue == null ? discard(next.removal) : apply(loop, queue, next.part, next.removal, true);
        (tenure.find(next.queueId) == null ? Future.succeededFuture() : applied)
                .onComplete(result -> loop.later(() -> replayNext(left, loop, done)));
    }
}
