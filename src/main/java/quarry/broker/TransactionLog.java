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
import java.util.stream.Collectors;
import quarry.message.ByteReader;
import quarry.queue.TransactionPart;
import quarry.store.Batch;
import quarry.store.Family;
import quarry.store.Keys;
import quarry.store.Store;
import quarry.store.StoreReader;
import quarry.topology.DeclaredQueue;

/**
 * Makes a transaction all or nothing across queues. Its parts are synced in one batch before any queue sees them. Each
 * queue then deletes its part in the same write that stores its effect, and a restart applies the parts that are left.
 */
final class TransactionLog {
    private final Store store;
    private final AtomicLong sequence = new AtomicLong();

    TransactionLog(Store store) {
        this.store = store;
    }

    /** Completes on {@code from} when every queue has applied its part. */
    Future<Void> commit(Loop from, Map<DeclaredQueue<QueueHandle>, TransactionPart> parts) {
        long number = sequence.incrementAndGet();
        Batch record = new Batch();
        List<Supplier<Future<Void>>> applications = new ArrayList<>();
        parts.forEach((queue, part) -> {
            Batch removal = new Batch();
            TransactionPart durable = queue.identity().isDurable() ? part.toKeep(queue.settings()) : null;
            if (durable != null && !durable.isEmpty()) {
                byte[] key = Keys.inGroup(queue.identity().group())
                        .writeLong(number)
                        .writeLong(queue.identity().id())
                        .finish();
                record.put(Family.TRANSACTIONS, key, durable.encode());
                removal.delete(Family.TRANSACTIONS, key);
            }
            applications.add(() -> apply(from, queue.handle(), part, removal, false));
        });
        Promise<Void> synced = Promise.promise();
        if (record.isEmpty()) {
            synced.complete();
        } else {
            record.requireSync();
            store.write(record, () -> from.execute(synced::complete));
        }
        return synced.future()
                .compose(done ->
                        Future.all(applications.stream().map(Supplier::get).toList()))
                .mapEmpty();
    }

    /** A queue that has been deleted cannot remove its part, so that is done here. */
    private Future<Void> apply(Loop from, QueueHandle queue, TransactionPart part, Batch removal, boolean recovered) {
        return queue.apply(from, part, removal, recovered).recover(gone -> discard(removal));
    }

    private Future<Void> discard(Batch removal) {
        store.write(removal, () -> {});
        return Future.succeededFuture();
    }

    /** Applies the parts that are left from before a restart, in their order. */
    Future<Void> replay(StoreReader reader, List<QueueHost> queues, Loop loop) {
        Map<Long, QueueHandle> byId = queues.stream()
                .map(QueueHost::declared)
                .collect(Collectors.toMap(queue -> queue.identity().id(), DeclaredQueue::handle));
        Deque<Supplier<Future<Void>>> steps = new ArrayDeque<>();
        byte[] prefix = Keys.inGroup(Keys.FIRST_DATA_GROUP).finish();
        reader.forEachWithPrefix(Family.TRANSACTIONS, prefix, (key, value) -> {
            ByteReader numbers = new ByteReader(key, prefix.length, key.length);
            sequence.set(numbers.readLong());
            QueueHandle queue = byId.get(numbers.readLong());
            Batch removal = new Batch();
            removal.delete(Family.TRANSACTIONS, key);
            steps.add(() -> queue == null
                    ? discard(removal)
                    : apply(loop, queue, TransactionPart.decode(value), removal, true));
        });
        Promise<Void> done = Promise.promise();
        loop.execute(() -> runInOrder(steps, loop, done));
        return done.future();
    }

    private static void runInOrder(Deque<Supplier<Future<Void>>> steps, Loop loop, Promise<Void> done) {
        if (steps.isEmpty()) {
            done.complete();
        } else {
            steps.remove().get().onComplete(applied -> loop.later(() -> runInOrder(steps, loop, done)));
        }
    }
}
