package quarry.queue;

import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import quarry.store.StoreReader;

/**
 * Brings a lane's chunks back from the store, in order or one by one.
 *
 * <p>A read shows the store as it was when the read was asked for. That is still true of every chunk that has not been in
 * memory since, and a chunk that is in memory knows better anyway. What remains are the chunks that left memory while the
 * read was under way: those are read again.
 */
final class ChunkReads {
    /** How many single chunks one read asks for. */
    private static final int MAX_VISITS_PER_READ = 256;

    /** Receives a chunk with its messages, or null if it no longer exists. */
    interface Visit extends Consumer<@Nullable Chunk> {}

    private static final class Read {
        final LongSet leftMemory = new LongOpenHashSet(0);
        boolean outdated;

        boolean isCurrentFor(long number) {
            return !outdated && !leftMemory.contains(number);
        }
    }

    private final QueueStorage storage;
    private final ChunkRecords records;
    private final Pager pager;
    private @Nullable Read inOrder;
    private @Nullable Read single;
    private final Long2ObjectLinkedOpenHashMap<List<Visit>> visits = new Long2ObjectLinkedOpenHashMap<>(0);

    ChunkReads(QueueStorage storage, ChunkRecords records, Pager pager) {
        this.storage = storage;
        this.records = records;
        this.pager = pager;
    }

    void noteLeftMemory(long number) {
        if (inOrder != null) {
            inOrder.leftMemory.add(number);
        }
        if (single != null) {
            single.leftMemory.add(number);
        }
    }

    /** Chunks were deleted without passing through memory. */
    void outdateAll() {
        if (inOrder != null) {
            inOrder.outdated = true;
        }
        if (single != null) {
            single.outdated = true;
        }
    }

    /** Reads the next chunks from {@code from} on, unless such a read is under way. */
    void readInOrder(long from, long to) {
        if (inOrder != null) {
            return;
        }
        Read read = new Read();
        inOrder = read;
        records.readOn(from, to, page -> {
            inOrder = null;
            if (!read.outdated) {
                pager.adoptInOrder(from, currentPart(page, from, read));
            }
        });
    }

    private static ChunkRecords.Page currentPart(ChunkRecords.Page page, long from, Read read) {
        long end = read.leftMemory
                .longStream()
                .filter(number -> number >= from && number < page.end())
                .min()
                .orElse(page.end());
        page.chunks().removeIf(chunk -> chunk.number >= end);
        return new ChunkRecords.Page(page.chunks(), end);
    }

    void visit(long number, Visit visit) {
        visits.computeIfAbsent(number, unused -> new ArrayList<>(1)).add(visit);
        readVisited();
    }

    boolean hasVisits() {
        return !visits.isEmpty();
    }

    private void readVisited() {
        if (single != null || visits.isEmpty()) {
            return;
        }
        Read read = new Read();
        single = read;
        long[] numbers = visits.keySet().longStream().limit(MAX_VISITS_PER_READ).toArray();
        int maxBytes = storage.readAheadBytes();
        storage.read(reader -> readEach(reader, numbers, maxBytes), pages -> {
            for (ChunkRecords.Page page : pages) {
                long number = page.end() - 1;
                if (read.isCurrentFor(number)) {
                    page.chunks().forEach(pager::adopt);
                    visits.remove(number).forEach(visit -> visit.accept(pager.find(number)));
                }
            }
            single = null;
            readVisited();
        });
    }

    private List<ChunkRecords.Page> readEach(StoreReader reader, long[] numbers, int maxBytes) {
        List<ChunkRecords.Page> pages = new ArrayList<>();
        long bytes = 0;
        for (int i = 0; i < numbers.length && bytes < maxBytes; i++) {
            ChunkRecords.Page page = records.read(reader, numbers[i], numbers[i] + 1, maxBytes);
            bytes += page.chunks().stream().mapToLong(Chunk::memoryBytes).sum();
            pages.add(page);
        }
        return pages;
    }
}
