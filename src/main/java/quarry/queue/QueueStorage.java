package quarry.queue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import quarry.message.ByteWriter;
import quarry.store.Batch;
import quarry.store.Family;
import quarry.store.Keys;
import quarry.store.StoreReader;

/**
 * One queue's view of the store. Changes gather here until the next flush takes them all at once, so what is on disk is
 * always a state that the queue really had.
 */
final class QueueStorage {
    /** The first byte of a key after the group and the queue's id. These are stored, so they never change. */
    enum Kind {
        CHUNK('c', Family.CHUNKS),
        LANE('l', Family.QUEUE_STATE),
        EXPIRY('e', Family.SCHEDULE),
        POSTPONED('p', Family.SCHEDULE),
        POSTPONED_COUNT('P', Family.QUEUE_STATE),
        SEEN_KEY('d', Family.DEDUPLICATION),
        SEEN_PERIODS('D', Family.QUEUE_STATE),
        DOOM('x', Family.QUEUE_STATE);

        private final char code;
        private final Family home;

        Kind(char code, Family home) {
            this.code = code;
            this.home = home;
        }
    }

    static final int PREFIX_BYTES = Keys.GROUP_BYTES + Long.BYTES + 1;

    private final QueueIdentity identity;
    private final Reads store;
    private final Batch changes = new Batch();
    private List<Runnable> afterNextWrite = new ArrayList<>(0);
    private final List<Runnable> afterCurrentWrite = new ArrayList<>(0);
    private CommitNeed need = CommitNeed.NONE;
    private int reads;
    private boolean writing;
    private boolean closed;

    QueueStorage(QueueIdentity identity, Reads store) {
        this.identity = identity;
        this.store = store;
    }

    boolean isDurable() {
        return identity.isDurable();
    }

    /** Starts a key. Any thread may call this. */
    ByteWriter key(Kind kind) {
        return prefix(identity.group(), identity.id()).writeOctet(kind.code);
    }

    private static ByteWriter prefix(int group, long id) {
        return Keys.inGroup(group).writeLong(id);
    }

    static void erase(int group, long id, Batch batch) {
        byte[] prefix = prefix(group, id).finish();
        Arrays.stream(Kind.values())
                .map(kind -> kind.home)
                .distinct()
                .forEach(family -> batch.deleteRange(family, prefix, Keys.after(prefix)));
    }

    Family family(Kind kind) {
        return isDurable() ? kind.home : Family.SPILL;
    }

    /** Where to put a change that the next flush will take along. */
    Batch changes() {
        need(CommitNeed.EVENTUALLY);
        return changes;
    }

    void deleteAll(Kind kind) {
        byte[] prefix = key(kind).finish();
        changes().deleteRange(family(kind), prefix, Keys.after(prefix));
    }

    CommitNeed need() {
        return need;
    }

    void need(CommitNeed urgency) {
        if (urgency.compareTo(need) > 0) {
            need = urgency;
        }
    }

    void afterWrite(Runnable action) {
        need(CommitNeed.NOW);
        afterNextWrite.add(action);
    }

    void afterSync(Runnable action) {
        if (isDurable()) {
            changes.requireSync();
        }
        afterWrite(action);
    }

    /** Runs a query that sees every change made so far, flushed or not. */
    <T> void read(Function<StoreReader, T> query, Consumer<T> onResult) {
        peek(query, counted(onResult));
    }

    /** A {@link #read} that may miss the changes which are not written yet. */
    <T> void readAtOnce(Function<StoreReader, T> query, Consumer<T> onResult) {
        start(query, counted(onResult));
    }

    /** A {@link #read} whose result changes nothing, so that the queue's end need not wait for it. */
    <T> void peek(Function<StoreReader, T> query, Consumer<T> onResult) {
        if (!changes.isEmpty()) {
            afterWrite(() -> start(query, onResult));
        } else if (writing) {
            afterCurrentWrite.add(() -> start(query, onResult));
        } else {
            start(query, onResult);
        }
    }

    private <T> Consumer<T> counted(Consumer<T> onResult) {
        reads++;
        return result -> {
            reads--;
            onResult.accept(result);
        };
    }

    private <T> void start(Function<StoreReader, T> query, Consumer<T> onResult) {
        store.read(query, result -> {
            if (!closed) {
                onResult.accept(result);
            }
        });
    }

    boolean isReading() {
        return reads > 0;
    }

    int readAheadBytes() {
        return store.readAheadBytes();
    }

    /** Hands the changes over. Only one such batch may be under way. */
    void drainTo(Batch batch) {
        changes.drainTo(batch);
        afterCurrentWrite.addAll(afterNextWrite);
        afterNextWrite = new ArrayList<>(0);
        need = CommitNeed.NONE;
        writing = true;
    }

    void written() {
        writing = false;
        List<Runnable> actions = List.copyOf(afterCurrentWrite);
        afterCurrentWrite.clear();
        actions.forEach(Runnable::run);
    }

    /** Hands the last changes over. Whoever waits for them is answered at once, since the queue is gone. */
    void close(Batch batch) {
        closed = true;
        drainTo(batch);
        written();
    }
}
