package quarry.queue;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import quarry.queue.BrowsePage.State;
import quarry.queue.Stretch.Sighting;
import quarry.store.StoreReader;

/**
 * A part of a lane, for browsing. The chunks that are in memory are copied on the queue's thread, and a reader's thread
 * adds those on disk. A chunk that was not in memory stays on disk until it is settled, so none falls between the two.
 */
final class LaneView {
    private final Place from;
    private final ChunkRecords records;
    private final long deliveredBelow;
    private final long laneEnd;
    private final long unreadFrom;
    private final NavigableMap<Long, Chunk> chunks = new TreeMap<>();
    private long end;

    LaneView(Lane lane, Place from) {
        Pager pager = lane.pager();
        this.from = from;
        this.records = pager.records();
        this.deliveredBelow = lane.mark.deliveredBelow();
        this.laneEnd = pager.nextNumber();
        this.unreadFrom = Math.max(from.major(), pager.unreadFrom());
        this.end = laneEnd;
        long bytes = 0;
        for (Chunk chunk : pager.chunksInMemoryFrom(from.major())) {
            if (bytes >= Stretch.MAX_BYTES) {
                end = chunk.number;
                break;
            }
            chunks.put(chunk.number, chunk.copy());
            bytes += Math.max(chunk.memoryBytes(), Chunk.OVERHEAD_BYTES);
        }
    }

    /** Runs once, on a thread that may block. */
    Stretch read(StoreReader reader) {
        readPagedOut(reader);
        if (unreadFrom < end) {
            ChunkRecords.Page page = records.read(reader, unreadFrom, end, Stretch.MAX_BYTES);
            page.chunks().forEach(this::merge);
            end = page.end();
        }
        List<Sighting> sightings = new ArrayList<>();
        for (Chunk chunk : chunks.headMap(end).values()) {
            // A chunk that the store no longer had was settled meanwhile.
            for (long slots = chunk.isPagedOut() ? 0 : chunk.unsettled; slots != 0; slots &= slots - 1) {
                int slot = Chunk.firstOf(slots);
                if (chunk.number > from.major() || slot >= from.minor()) {
                    sightings.add(sight(chunk, slot));
                }
            }
        }
        return new Stretch(sightings, end < laneEnd ? new Place(from.section(), end, 0) : from.nextSection());
    }

    /** One by one, because a scan would wade through the deletions of all that was acknowledged between them. */
    private void readPagedOut(StoreReader reader) {
        long bytes = 0;
        for (Chunk chunk : List.copyOf(chunks.headMap(unreadFrom).values())) {
            if (bytes >= Stretch.MAX_BYTES) {
                end = chunk.number;
                return;
            }
            if (chunk.isPagedOut()) {
                records.read(reader, chunk.number, chunk.number + 1, Stretch.MAX_BYTES)
                        .chunks()
                        .forEach(this::merge);
                bytes += chunk.memoryBytes();
            }
        }
    }

    private void merge(Chunk stored) {
        Chunk known = chunks.putIfAbsent(stored.number, stored);
        if (known != null && known.isPagedOut()) {
            known.unsettled &= stored.unsettled;
            known.pageIn(stored);
        }
    }

    private Sighting sight(Chunk chunk, int slot) {
        Place place = new Place(from.section(), chunk.number, slot);
        if (chunk.lane == Outbox.LANE) {
            return new Sighting(place, chunk.message(slot), State.LEAVING, false, 0);
        }
        int note = chunk.note(slot);
        return new Sighting(
                place,
                chunk.message(slot),
                chunk.isHeld(slot) ? State.UNACKNOWLEDGED : State.READY,
                chunk.position(slot) < deliveredBelow || note != Note.NONE,
                Note.deliveryCount(note));
    }
}
