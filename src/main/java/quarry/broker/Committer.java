package quarry.broker;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import quarry.broker.loop.Loop;
import quarry.broker.loop.Timer;
import quarry.queue.CommitNeed;
import quarry.queue.Publication;
import quarry.store.Batch;
import quarry.store.Store;

/**
 * Gathers the changes of one loop's queues into batches for the store, one batch at a time. A queue is flushed only when
 * the batch before is written, so whatever its consumers settle in the meantime never reaches the disk.
 */
final class Committer {
    /** Changes that nobody waits for, such as acknowledgements, are written this often. */
    private static final long LAZY_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private static final long INITIAL_COMMIT_NANOS = TimeUnit.MICROSECONDS.toNanos(500);

    /** Queues share a body in memory, but each writes its own copy, so a wide fan-out must not go into one batch. */
    private static final long FULL_BATCH_BYTES = 8 * 1024 * 1024;

    final MemoryBudget budget;

    final Loop loop;
    private final Store store;
    private final Timer timer;
    private final Runnable commitIfDue = this::commitIfDue;
    private final Set<QueueHost> queues = new LinkedHashSet<>();
    private final Set<QueueHost> urgent = new LinkedHashSet<>();
    private final Set<QueueHost> lazy = new LinkedHashSet<>();
    private final Set<QueueHost> due = new LinkedHashSet<>();
    private final List<Runnable> waitingForMemory = new ArrayList<>();
    private final List<Promise<Void>> waitingForRest = new ArrayList<>();
    private long lazyDueNanos;
    private long commitNanos = INITIAL_COMMIT_NANOS;
    private boolean planned;
    private boolean writing;
    private boolean keepsNothing;

    Committer(Loop loop, Store store, MemoryBudget budget) {
        this.loop = loop;
        this.store = store;
        this.budget = budget;
        this.timer = new Timer(loop, this::plan);
    }

    void add(QueueHost queue) {
        queues.add(queue);
        budget.committers.add(this);
    }

    void close() {
        budget.committers.remove(this);
        timer.cancel();
    }

    /** From now on the queues page all their messages out. */
    void keepNothing() {
        keepsNothing = true;
    }

    void remove(QueueHost queue) {
        queues.remove(queue);
        urgent.remove(queue);
        lazy.remove(queue);
        due.remove(queue);
    }

    /** A queue has advanced. */
    void consider(QueueHost queue, CommitNeed need) {
        if (need == CommitNeed.EVENTUALLY) {
            if (lazy.isEmpty()) {
                lazyDueNanos = System.nanoTime() + LAZY_NANOS;
            }
            lazy.add(queue);
        } else if (need != CommitNeed.NONE) {
            urgent.add(queue);
        }
        if (need != CommitNeed.NONE || budget.isExceeded()) {
            plan();
        }
    }

    /** Holds a sender's credit back while memory is short. It returns as the store makes room, whatever consumers do. */
    void whenMemoryAllows(Runnable giveCredit) {
        if (budget.isExceeded()) {
            waitingForMemory.add(giveCredit);
            plan();
        } else {
            giveCredit.run();
        }
    }

    void haltQueues() {
        List.copyOf(queues).forEach(QueueHost::halt);
    }

    /** Completes when all that the queues have changed is written. */
    Future<Void> drain() {
        Promise<Void> atRest = Promise.promise();
        waitingForRest.add(atRest);
        plan();
        return atRest.future();
    }

    private void plan() {
        if (!planned && !writing) {
            planned = true;
            loop.atTurnEnd(commitIfDue);
        }
    }

    private void commitIfDue() {
        planned = false;
        long now = System.nanoTime();
        long waitNanos = Math.min(takeUrgent(now), takeLazy(now));
        long keptBytes = budget.isExceeded() || keepsNothing ? takeLargest() : Long.MAX_VALUE;
        if (!due.isEmpty()) {
            commit(keptBytes, now);
            return;
        }
        takeWaitingForMemory().forEach(Runnable::run);
        waitingForRest.forEach(Promise::complete);
        waitingForRest.clear();
        if (waitNanos != Long.MAX_VALUE) {
            timer.runWithin(waitNanos);
        }
    }

    /** Moves the queues that are due to {@code due}, and returns how long until the next one is. */
    private long takeUrgent(long now) {
        long waitNanos = Long.MAX_VALUE;
        for (var waiting = urgent.iterator(); waiting.hasNext(); ) {
            QueueHost queue = waiting.next();
            long remaining = queue.nanosUntilFlush(now, commitNanos);
            if (remaining == Long.MAX_VALUE) {
                waiting.remove();
            } else if (remaining <= 0 || !waitingForRest.isEmpty()) {
                waiting.remove();
                due.add(queue);
            } else {
                waitNanos = Math.min(waitNanos, remaining);
            }
        }
        return waitNanos;
    }

    private long takeLazy(long now) {
        if (lazy.isEmpty()) {
            return Long.MAX_VALUE;
        }
        if (lazyDueNanos - now > 0 && waitingForRest.isEmpty()) {
            return lazyDueNanos - now;
        }
        lazy.stream().filter(QueueHost::hasChanges).forEach(due::add);
        lazy.clear();
        return Long.MAX_VALUE;
    }

    /** Adds the queues that must page out to {@code due}, and returns how much each may keep. */
    private long takeLargest() {
        long keptBytes = keepsNothing
                ? 0
                : budget.fairShareBytes(budget.committers.stream()
                        .flatMap(each -> each.queues.stream())
                        .mapToLong(QueueHost::memoryBytes)
                        .toArray());
        queuesAbove(keptBytes).forEach(due::add);
        if (!keepsNothing) {
            budget.committers.stream()
                    .filter(other -> other != this
                            && other.queuesAbove(keptBytes).findAny().isPresent())
                    .forEach(Committer::plan);
        }
        return keptBytes;
    }

    private Stream<QueueHost> queuesAbove(long bytes) {
        return queues.stream()
                .filter(queue -> queue.memoryBytes() > bytes && queue.memoryBytes() - lingeringBytes(queue) > bytes);
    }

    /** Their senders' credit bounds them, and two of the largest messages would otherwise never get to wait. */
    private long lingeringBytes(QueueHost queue) {
        return urgent.contains(queue)
                ? Publication.unansweredBytesOf(queue.core().unwritten())
                : 0;
    }

    private List<Runnable> takeWaitingForMemory() {
        List<Runnable> waiting = List.copyOf(waitingForMemory);
        waitingForMemory.clear();
        return waiting;
    }

    private void commit(long keptBytes, long startNanos) {
        Batch batch = new Batch();
        List<QueueHost> flushed = new ArrayList<>();
        while (!due.isEmpty() && batch.valueBytes() < FULL_BATCH_BYTES) {
            QueueHost queue = due.iterator().next();
            due.remove(queue);
            // A batch is copied twice on its way to the disk, so a large queue pages out in several.
            queue.flush(batch, Math.max(keptBytes, queue.memoryBytes() - FULL_BATCH_BYTES));
            flushed.add(queue);
        }
        List<Runnable> relieved = budget.isExceeded() ? List.of() : takeWaitingForMemory();
        boolean synced = batch.needsSync();
        writing = true;
        store.write(
                batch,
                () -> loop.execute(() -> {
                    writing = false;
                    if (synced) {
                        commitNanos += (System.nanoTime() - startNanos - commitNanos) / 8;
                    }
                    flushed.forEach(QueueHost::written);
                    relieved.forEach(Runnable::run);
                    plan();
                }));
    }
}
