package quarry.queue;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import quarry.store.StoreException;

/**
 * Decides which of a lane's chunks are in memory. A chunk on disk costs no memory at all: the lane only knows that below
 * {@code unreadFrom} it has every chunk, and that from there on it may have to read.
 */
final class Pager {
    /** Most chunks of a slow publisher get one message, so the first array is small. */
    private static final int MIN_CHUNK_CAPACITY = 4;

    private final QueueContext context;
    private final int lane;
    private final ExpiryIndex expiryIndex;
    private final ChunkRecords records;
    private final ChunkReads reads;
    private final NavigableMap<Long, Chunk> inMemory = new TreeMap<>();
    private final NavigableSet<Chunk> withReady = new TreeSet<>();
    private final List<Chunk> changed = new ArrayList<>();
    private @Nullable Chunk firstWithReady;
    private @Nullable Chunk lastFound;
    private long nextNumber;
    private long unreadFrom;
    private long unflushedFrom;

    /** Where the read before the last began. When the head gets there, the next one starts, so two stay ahead of it. */
    private long readAheadFrom;

    private long lastReadFrom;

    Pager(QueueContext context, int lane, ExpiryIndex expiryIndex) {
        this.context = context;
        this.lane = lane;
        this.expiryIndex = expiryIndex;
        this.records = new ChunkRecords(context.storage, lane);
        this.reads = new ChunkReads(context.storage, records, this);
    }

    void recover(long firstNumber, long endNumber) {
        unreadFrom = firstNumber;
        nextNumber = endNumber;
        unflushedFrom = endNumber;
    }

    /** No chunk has a lower number. */
    long firstNumber() {
        return inMemory.isEmpty() ? unreadFrom : Math.min(inMemory.firstKey(), unreadFrom);
    }

    /** No ready message is in a chunk with a lower number. */
    long headNumber() {
        return firstWithReady == null ? unreadFrom : Math.min(firstWithReady.number, unreadFrom);
    }

    long nextNumber() {
        return nextNumber;
    }

    Collection<Chunk> chunksInMemory() {
        return inMemory.values();
    }

    Collection<Chunk> chunksInMemoryFrom(long number) {
        return inMemory.tailMap(number).values();
    }

    long unreadFrom() {
        return unreadFrom;
    }

    ChunkRecords records() {
        return records;
    }

    /** When the first ready message arrived, or never if that takes a read to tell. */
    long headArrivalMillis() {
        Chunk first = firstWithReady;
        if (first == null || first.number >= unreadFrom || first.isPagedOut()) {
            return QueueCore.NEVER;
        }
        return first.message(Chunk.firstOf(first.ready)).receivedAtMillis();
    }

    Chunk create(boolean persistent, int expectedSize) {
        Chunk chunk = new Chunk(lane, nextNumber++, persistent, Math.max(expectedSize, MIN_CHUNK_CAPACITY));
        inMemory.put(chunk.number, chunk);
        context.memoryBytes += chunk.memoryBytes();
        if (unreadFrom == chunk.number) {
            unreadFrom++;
        }
        return chunk;
    }

    @Nullable
    Chunk find(long number) {
        if (lastFound == null || lastFound.number != number) {
            lastFound = inMemory.get(number);
        }
        return lastFound;
    }

    /** Gives a chunk with its messages to {@code visit}, at once if they are in memory. */
    void visit(long number, ChunkReads.Visit visit) {
        Chunk chunk = find(number);
        if (chunk != null && !chunk.isPagedOut()) {
            visit.accept(chunk);
        } else {
            reads.visit(number, visit);
        }
    }

    boolean hasVisits() {
        return reads.hasVisits();
    }

    /** The chunk with the first ready message, or null while it is being read. The lane must have such a message. */
    @Nullable
    Chunk head() {
        Chunk first = firstWithReady;
        if (first != null && first.isPagedOut()) {
            unreadFrom = Math.min(unreadFrom, first.number);
        }
        boolean isHead = first != null && first.number < unreadFrom;
        if (unreadFrom == nextNumber) {
            if (!isHead) {
                throw StoreException.damage(context.identity.description() + " counts messages that the store lacks");
            }
        } else if (!isHead || headNumber() >= readAheadFrom) {
            reads.readInOrder(unreadFrom, nextNumber);
        }
        return isHead ? first : null;
    }

    /** Only chunks with ready messages leave memory, so a lane without any need not read before it delivers again. */
    void noteNothingUnread() {
        unreadFrom = nextNumber;
    }

    void noteReady(Chunk chunk) {
        withReady.add(chunk);
        if (firstWithReady == null || chunk.number < firstWithReady.number) {
            firstWithReady = chunk;
        }
    }

    void noteNoneReady(Chunk chunk) {
        withReady.remove(chunk);
        if (chunk == firstWithReady) {
            firstWithReady = withReady.isEmpty() ? null : withReady.first();
        }
    }

    /** A slot was settled or got a note. A chunk that is settled before it is stored never reaches the disk. */
    void noteChanged(Chunk chunk) {
        if (!chunk.stored) {
            if (chunk.unsettled == 0) {
                remove(chunk);
            }
        } else if (!chunk.changed) {
            chunk.changed = true;
            changed.add(chunk);
            context.storage.need(CommitNeed.EVENTUALLY);
        }
    }

    void adoptInOrder(long from, ChunkRecords.Page page) {
        if (from != unreadFrom) {
            return;
        }
        page.chunks().forEach(this::adopt);
        readAheadFrom = Math.min(lastReadFrom, from);
        lastReadFrom = from;
        unreadFrom = page.end();
        for (Chunk next : inMemory.tailMap(unreadFrom).values()) {
            if (next.number != unreadFrom) {
                break;
            }
            unreadFrom++;
        }
    }

    void adopt(Chunk copy) {
        Chunk known = inMemory.putIfAbsent(copy.number, copy);
        if (known == null) {
            context.memoryBytes += copy.memoryBytes();
            noteReady(copy);
            expiryIndex.sweepBy(copy, copy.indexedAtMillis);
        } else if (known.isPagedOut()) {
            known.pageIn(copy);
            context.memoryBytes += known.memoryBytes();
        }
    }

    /** Stores what changed and every new persistent chunk. In a deep lane, those then leave memory. */
    void flush(boolean deep) {
        flushChanged();
        List<Chunk> created = List.copyOf(inMemory.tailMap(unflushedFrom).values());
        for (Chunk chunk : created) {
            if (chunk.persistent) {
                write(chunk);
                if (deep && chunk.held() == 0) {
                    remove(chunk);
                }
            }
        }
        unflushedFrom = nextNumber;
        if (!created.isEmpty()) {
            // Until then, a consumer that is quicker than the sync still confirms its message.
            context.storage.afterWrite(() -> created.forEach(Chunk::forgetPublications));
        }
    }

    private void flushChanged() {
        for (Chunk chunk : changed) {
            chunk.changed = false;
            expiryIndex.store(chunk);
            if (chunk.unsettled == 0) {
                records.delete(chunk);
                remove(chunk);
            } else {
                records.writeLedger(chunk);
            }
        }
        changed.clear();
    }

    private void write(Chunk chunk) {
        expiryIndex.store(chunk);
        records.write(chunk);
    }

    /** Right after a flush, frees memory until the queue is down to {@code keptBytes}. The last to be needed go first. */
    void pageOut(long keptBytes, Consumer<Chunk> beforeWrite) {
        var entry = inMemory.lastEntry();
        for (; entry != null && context.memoryBytes > keptBytes; entry = inMemory.lowerEntry(entry.getKey())) {
            Chunk chunk = entry.getValue();
            if (!chunk.stored) {
                beforeWrite.accept(chunk);
                write(chunk);
            }
            if (chunk.held() == 0) {
                remove(chunk);
            } else if (!chunk.isPagedOut()) {
                context.memoryBytes -= chunk.memoryBytes();
                chunk.pageOut();
            }
        }
    }

    private void remove(Chunk chunk) {
        inMemory.remove(chunk.number);
        context.memoryBytes -= chunk.memoryBytes();
        lastFound = null;
        expiryIndex.forget(chunk);
        if (chunk.ready != 0) {
            noteNoneReady(chunk);
            unreadFrom = Math.min(unreadFrom, chunk.number);
        }
        if (chunk.stored) {
            reads.noteLeftMemory(chunk.number);
            if (!chunk.isPagedOut()) {
                // The lane may still refer to it as its last chunk.
                chunk.pageOut();
            }
        }
    }

    /** Deletes the chunks that are only on disk. */
    void deleteUnread() {
        long from = unreadFrom;
        for (long number : inMemory.tailMap(unreadFrom).keySet()) {
            deleteRange(from, number);
            from = number + 1;
        }
        deleteRange(from, nextNumber);
        unreadFrom = nextNumber;
        reads.outdateAll();
    }

    private void deleteRange(long from, long to) {
        if (from < to) {
            records.deleteRange(from, to);
        }
    }

    void erase() {
        deleteUnread();
        inMemory.values().stream().filter(chunk -> chunk.stored).forEach(records::delete);
    }
}
