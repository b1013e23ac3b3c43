package quarry.queue;

import java.util.List;
import org.jspecify.annotations.Nullable;
import quarry.message.Message;
import quarry.message.Property;
import quarry.store.Family;

/** One sequence of messages, first in and first out. A queue has a lane for each priority in use. */
final class Lane {
    /** With this much ready, a stored chunk will not be needed soon, and is not kept in memory. */
    private static final long DEEP_BYTES = 8 * 1024 * 1024;

    /** Stands for what a message takes beside its body, when only the counts are known. */
    private static final int TYPICAL_OVERHEAD_BYTES = 100;

    final int id;
    final DeliveryMark mark;

    /** No ready message arrived earlier, unless it stands behind one that arrived later. */
    long oldestMillis;

    private final QueueContext context;
    private final ExpiryIndex expiryIndex;
    private final Pager pager;
    private final Tally ready;
    private final Tally persistent = new Tally(null);
    private long heldCount;
    private long recoveredBelow;

    /** The chunks before this number are synced. Kept up to date only where duplicates are dropped. */
    private long syncedBelow;

    private @Nullable Chunk last;
    private @Nullable LaneState storedState;

    /** The lane counts its ready messages towards {@code total}, if there is one. */
    Lane(QueueContext context, int id, ExpiryIndex expiryIndex, @Nullable Tally total) {
        this.context = context;
        this.id = id;
        this.expiryIndex = expiryIndex;
        this.pager = new Pager(context, id, expiryIndex);
        this.mark = new DeliveryMark(context.storage);
        this.ready = new Tally(total);
    }

    boolean hasReady() {
        return ready.count() > 0;
    }

    long readyCount() {
        return ready.count();
    }

    long heldCount() {
        return heldCount;
    }

    Pager pager() {
        return pager;
    }

    /** Adds a message. If it is meant for the disk, {@code publication} waits until it is written or settled. */
    void append(Message message, int note, @Nullable Publication publication) {
        boolean isPersistent = context.persists(message);
        if (!hasReady()) {
            pager.noteNothingUnread();
        }
        Chunk chunk = last;
        if (chunk == null || !chunk.takes(isPersistent)) {
            chunk = pager.create(isPersistent, chunk == null ? 0 : chunk.size());
            last = chunk;
        }
        if (chunk.ready == 0) {
            pager.noteReady(chunk);
        }
        int slot = chunk.append(message);
        context.memoryBytes += message.memoryBytes();
        ready.add(1, message.bodySize());
        oldestMillis = Math.min(oldestMillis, message.receivedAtMillis());
        if (note != Note.NONE) {
            chunk.setNote(slot, note);
        }
        if (isPersistent) {
            persistent.add(1, message.bodySize());
            if (publication != null) {
                chunk.setPublication(slot, publication);
            }
        }
        if (id != Outbox.LANE && message.has(Property.EXPIRATION)) {
            chunk.expires = true;
            expiryIndex.sweepBy(chunk, ExpiryIndex.ownDeadline(message));
        }
    }

    /** The chunk of the first ready message; null if there is none, or while it is being read. */
    @Nullable
    Chunk head() {
        return hasReady() ? pager.head() : null;
    }

    /** Whether the head may be delivered now. If not, the sync that it waits for is on its way. */
    boolean mayDeliver(Chunk chunk, long position) {
        boolean waitsForItsKey = waitsForItsKeys(chunk);
        if (waitsForItsKey) {
            context.storage.need(CommitNeed.NOW);
        }
        return mark.allows(chunk, position) && !waitsForItsKey;
    }

    /** Were a message delivered and its key lost in a crash, the publisher's retry would be a duplicate. */
    boolean waitsForItsKeys(Chunk chunk) {
        return deduplicates() && chunk.persistent && chunk.number >= syncedBelow;
    }

    private boolean deduplicates() {
        return context.settings.deduplicationMillis() > 0;
    }

    /** Makes a ready message a held one. */
    void hold(Chunk chunk, int slot) {
        chunk.ready &= ~(1L << slot);
        if (chunk.ready == 0) {
            pager.noteNoneReady(chunk);
        }
        ready.add(-1, -chunk.bodySize(slot));
        heldCount++;
    }

    /** Makes a held message ready again, in its old place. */
    void release(Chunk chunk, int slot, int note) {
        if (chunk.ready == 0) {
            pager.noteReady(chunk);
        }
        chunk.ready |= 1L << slot;
        ready.add(1, chunk.bodySize(slot));
        heldCount--;
        oldestMillis = 0;
        if (note != chunk.note(slot)) {
            chunk.setNote(slot, note);
            pager.noteChanged(chunk);
        }
        if (chunk.expires) {
            expiryIndex.sweepBy(chunk, context.nowMillis);
        }
    }

    /** Removes a held message for good. */
    void settle(Chunk chunk, int slot) {
        if (chunk.persistent) {
            persistent.add(-1, -chunk.bodySize(slot));
        }
        heldCount--;
        int memoryBefore = chunk.memoryBytes();
        chunk.settle(slot);
        context.memoryBytes -= memoryBefore - chunk.memoryBytes();
        pager.noteChanged(chunk);
    }

    /** Removes every ready message, without reading those on disk. */
    void purge() {
        for (Chunk chunk : List.copyOf(pager.chunksInMemory())) {
            while (chunk.ready != 0) {
                int slot = Chunk.firstOf(chunk.ready);
                hold(chunk, slot);
                settle(chunk, slot);
            }
        }
        pager.deleteUnread();
        ready.clear();
        persistent.clear();
        pager.chunksInMemory().forEach(this::countPersistent);
    }

    private void countPersistent(Chunk chunk) {
        for (long slots = chunk.persistent ? chunk.unsettled : 0; slots != 0; slots &= slots - 1) {
            persistent.add(1, chunk.bodySize(Chunk.firstOf(slots)));
        }
    }

    void flush() {
        pager.flush(ready.bytes() + ready.count() * TYPICAL_OVERHEAD_BYTES > DEEP_BYTES);
    }

    void pageOut(long keptBytes) {
        pager.pageOut(keptBytes, chunk -> {
            if (context.replicated) {
                chunk.persistent = true;
                countPersistent(chunk);
            }
        });
    }

    /** Follows the flush of the chunks. */
    void flushState() {
        if (!context.storage.isDurable()) {
            return;
        }
        long end = pager.nextNumber();
        if (deduplicates() && syncedBelow < end) {
            context.storage.afterSync(() -> syncedBelow = end);
        }
        long deliveredBelow = mark.flush(Position.of(id, pager.headNumber(), 0));
        LaneState state =
                new LaneState(pager.firstNumber(), end, persistent.count(), persistent.bytes(), deliveredBelow);
        if (!state.equals(storedState)) {
            context.storage.changes().put(Family.QUEUE_STATE, LaneState.key(context.storage, id), state.encode());
            storedState = state;
        }
    }

    void recover(LaneState state) {
        storedState = state;
        pager.recover(state.firstNumber(), state.nextNumber());
        recoveredBelow = state.nextNumber();
        persistent.add(state.count(), state.bytes());
        ready.add(state.count(), state.bytes());
        mark.recover(state.mark(), Position.of(id, state.nextNumber(), 0));
    }

    boolean isRecovered(long position) {
        return Position.chunkNumber(position) < recoveredBelow;
    }

    void erase() {
        pager.erase();
        if (storedState != null) {
            context.storage.changes().delete(Family.QUEUE_STATE, LaneState.key(context.storage, id));
        }
    }
}
