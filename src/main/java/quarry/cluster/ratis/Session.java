package quarry.cluster.ratis;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.thirdparty.com.google.protobuf.UnsafeByteOperations;
import org.jspecify.annotations.Nullable;
import quarry.store.Batch;

/**
 * A leader's unbroken run of entries. They are numbered, and replicas ignore all that follow a gap, so whatever Ratis
 * refuses or a change of leader drops, the group gets a prefix. The first refusal ends the session.
 */
final class Session {
    static final int MAX_PART_BYTES = 1024 * 1024;

    /** Submitted and not yet applied. Appending waits beyond this, well before Ratis would refuse an entry. */
    private static final int WINDOW_BYTES = 16 * 1024 * 1024;

    /** Keeps the number of entries in the window within Ratis's limit too. */
    private static final int MIN_CHARGE_BYTES = 8 * 1024;

    /** @param batches what the payload was made from, which saves the leader decoding it */
    record Pending(List<Batch> batches, Runnable onApplied) {}

    final long id;
    final CompletableFuture<Void> over = new CompletableFuture<>();

    private final Function<Entry, CompletableFuture<?>> log;
    private final Queue<Pending> pending = new ConcurrentLinkedQueue<>();
    private final Semaphore window = new Semaphore(WINDOW_BYTES, true);
    private long sequence;

    Session(long id, Function<Entry, CompletableFuture<?>> log) {
        this.id = id;
        this.log = log;
    }

    /** For one thread, which may have to wait. Returns false if the payload will certainly never be applied. */
    @SuppressWarnings("FutureReturnValueIgnored") // A failure ends the session.
    boolean append(Entry.Kind kind, byte[] payload, Pending local) {
        pending.add(local);
        int offset = 0;
        do {
            int length = Math.min(MAX_PART_BYTES, payload.length - offset);
            ByteString part = UnsafeByteOperations.unsafeWrap(payload, offset, length);
            offset += length;
            int charge = Math.max(length, MIN_CHARGE_BYTES);
            if (!reserve(charge)) {
                return false;
            }
            log.apply(new Entry(offset < payload.length ? Entry.Kind.PART : kind, id, sequence++, part))
                    .whenComplete((applied, failure) -> {
                        if (failure != null) {
                            end();
                        }
                        window.release(charge);
                    });
        } while (offset < payload.length);
        return true;
    }

    /** Waits until all that was appended is applied, and returns false if the session ends first. */
    boolean awaitApplied() {
        boolean open = reserve(WINDOW_BYTES);
        if (open) {
            window.release(WINDOW_BYTES);
        }
        return open;
    }

    private boolean reserve(int bytes) {
        window.acquireUninterruptibly(bytes);
        if (isOver()) {
            window.release(bytes);
            return false;
        }
        return true;
    }

    /** For the thread that applies, once for each whole payload of this session. */
    @Nullable
    Pending takeOldest() {
        return pending.poll();
    }

    /** Lets what is under way finish first, if it does so in time. */
    void endWhenApplied(long millis) throws InterruptedException {
        boolean drained = window.tryAcquire(WINDOW_BYTES, millis, TimeUnit.MILLISECONDS);
        end();
        window.release(drained ? WINDOW_BYTES : 0);
    }

    /** For any thread, and never waits. */
    @SuppressWarnings("NullAway") // A future of Void completes with null.
    void end() {
        if (over.complete(null)) {
            window.release(WINDOW_BYTES);
        }
    }

    boolean isOver() {
        return over.isDone();
    }
}
