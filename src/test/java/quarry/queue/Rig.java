package quarry.queue;

import it.unimi.dsi.fastutil.longs.LongList;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import quarry.message.Message;
import quarry.store.Batch;
import quarry.store.MemoryStore;
import quarry.store.StoreReader;

/**
 * Owns a queue core as the broker does, but with a hand-driven clock and I/O that completes in a random order. It
 * advances the core only after a command, a callback or the time that the core asked for, so a lost wake-up shows.
 */
final class Rig implements Effects {
    int maxHeldByEach = Integer.MAX_VALUE;

    private static final int MAX_STEPS_TO_REST = 100_000;

    final MemoryStore store = new MemoryStore();
    QueueCore core;
    long nowMillis = 1_000_000;
    long keptBytes = Long.MAX_VALUE;
    int readAheadBytes = 1 << 20;
    boolean paused;
    int dropped;
    int duplicates;
    int flushes;
    BiConsumer<Message, Departure> onForward = (message, reason) -> {};

    private final Random random;
    private final QueueIdentity identity;
    private final List<Runnable> underWay = new ArrayList<>();
    private boolean writing;
    private boolean replicated;

    Rig(Random random, QueueSettings settings, boolean durable) {
        this.random = random;
        identity = new QueueIdentity(1, 7, durable, "the queue");
        core = new QueueCore(identity, settings, this, nowMillis);
    }

    void replicate() {
        replicated = true;
        core.setReplicated();
    }

    void run(Runnable command) {
        core.setTime(nowMillis);
        command.run();
        core.advance();
    }

    /** Completes one read, write or forward, or starts a flush. Returns false if there is nothing to do. */
    boolean step() {
        boolean wantsFlush = !writing && (core.commitNeed() != CommitNeed.NONE || core.memoryBytes() > keptBytes);
        if (wantsFlush && random.nextInt(underWay.size() + 1) == 0) {
            flush();
        } else if (!underWay.isEmpty()) {
            underWay.remove(random.nextInt(underWay.size())).run();
        } else if (core.wakeAtMillis() <= nowMillis) {
            run(() -> {});
        } else {
            return false;
        }
        return true;
    }

    void rest() {
        for (int steps = 0; step(); steps++) {
            if (steps == MAX_STEPS_TO_REST) {
                throw new AssertionError("the queue never comes to rest: " + core.status());
            }
        }
    }

    /** Lets time pass, and comes to rest at each moment that the queue asks for. */
    void pass(long millis, Runnable atRest) {
        long endMillis = nowMillis + millis;
        do {
            nowMillis = Math.max(nowMillis, Math.min(endMillis, core.wakeAtMillis()));
            rest();
            atRest.run();
        } while (nowMillis < endMillis);
    }

    private void flush() {
        Batch batch = new Batch();
        core.flush(batch, keptBytes);
        flushes++;
        writing = true;
        underWay.add(() -> {
            store.write(batch);
            later(() -> {
                writing = false;
                core.written();
            });
        });
    }

    private void later(Runnable callback) {
        underWay.add(() -> run(callback));
    }

    void setPaused(boolean value) {
        paused = value;
        run(() -> core.setPaused(value));
    }

    void restart() {
        run(core::halt);
        rest();
        crash(store.writtenBatches());
    }

    void crash(int survivingBatches) {
        underWay.clear();
        writing = false;
        store.reopen(survivingBatches);
        flushes = survivingBatches;
        core = new QueueCore(identity, core.settings(), this, ++nowMillis);
        if (replicated) {
            core.setReplicated();
        }
        core.recover(store);
        core.setPaused(paused);
    }

    /** Deletes the queue. A write that is under way goes first, as the store keeps their order. */
    void erase() {
        while (store.writtenBatches() < flushes) {
            step();
        }
        Batch batch = new Batch();
        core.erase(batch);
        store.write(batch);
    }

    @Override
    public <T> void read(Function<StoreReader, T> query, Consumer<T> onResult) {
        underWay.add(() -> {
            T result = query.apply(store);
            later(() -> onResult.accept(result));
        });
    }

    @Override
    public int readAheadBytes() {
        return readAheadBytes;
    }

    @Override
    public int maxHeldByEach() {
        return maxHeldByEach;
    }

    @Override
    public void forward(long position, Message message, Departure reason) {
        later(() -> {
            onForward.accept(message, reason);
            core.forwarded(LongList.of(position), message.memoryBytes());
        });
    }

    @Override
    public void dropped(Departure reason) {
        dropped++;
    }

    @Override
    public void droppedDuplicate() {
        duplicates++;
    }
}
