package quarry.queue;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import quarry.message.BigEndian;
import quarry.message.ByteReader;
import quarry.queue.QueueStorage.Kind;
import quarry.store.Batch;
import quarry.store.Family;
import quarry.store.Keys;
import quarry.store.StoreReader;

/** Makes a salvaged queue's records agree with the messages that were saved. What its records counted shows the loss. */
public final class Recount {
    private static final int PAGE_BYTES = 1024 * 1024;

    /** The counts are of persistent messages, and of those that wait for a time. */
    public record Result(long recorded, long saved) {}

    private final StoreReader reader;
    private final QueueStorage storage;
    private final Departure usualDeparture;
    private long recorded;
    private long saved;

    private Recount(QueueIdentity queue, QueueType type, StoreReader reader) {
        this.reader = reader;
        this.usualDeparture = type == QueueType.DELAY ? Departure.DUE : Departure.REJECTED;
        this.storage = new QueueStorage(queue, new Reads() {
            @Override
            public <T> void read(Function<StoreReader, T> query, Consumer<T> onResult) {
                onResult.accept(query.apply(reader));
            }

            @Override
            public int readAheadBytes() {
                return PAGE_BYTES;
            }
        });
    }

    public static Result of(QueueIdentity queue, QueueType type, StoreReader reader, Batch corrections) {
        Recount recount = new Recount(queue, type, reader);
        recount.laneIds().forEach(recount::countLane);
        recount.countPostponed();
        recount.storage.drainTo(corrections);
        return new Result(recount.recorded, recount.saved);
    }

    /** The group and the id of every queue that has data, defined or not. */
    public static Map<Long, Integer> groupsOfQueuesIn(StoreReader reader) {
        Map<Long, Integer> groups = new TreeMap<>();
        for (Family family : List.of(Family.CHUNKS, Family.QUEUE_STATE, Family.SCHEDULE, Family.DEDUPLICATION)) {
            forEachPrefix(
                    reader,
                    family,
                    new byte[0],
                    Keys.GROUP_BYTES + Long.BYTES,
                    key -> groups.put(BigEndian.getLong(key, Keys.GROUP_BYTES), BigEndian.getUnsignedShort(key, 0)));
        }
        return groups;
    }

    private Set<Integer> laneIds() {
        Set<Integer> ids = new TreeSet<>();
        Consumer<byte[]> note = key -> ids.add(BigEndian.getUnsignedShort(key, QueueStorage.PREFIX_BYTES));
        int length = QueueStorage.PREFIX_BYTES + Short.BYTES;
        forEachPrefix(reader, Family.CHUNKS, storage.key(Kind.CHUNK).finish(), length, note);
        forEachPrefix(reader, Family.QUEUE_STATE, storage.key(Kind.LANE).finish(), length, note);
        return ids;
    }

    /** Gives each beginning of that length once, and reads only one key for it. */
    private static void forEachPrefix(
            StoreReader reader, Family family, byte[] common, int length, Consumer<byte[]> action) {
        byte[] end = common.length == 0 ? new byte[] {-1, -1} : Keys.after(common);
        Deque<byte[]> starts = new ArrayDeque<>(List.of(common));
        while (!starts.isEmpty()) {
            reader.scan(family, starts.remove(), end, (key, value) -> {
                action.accept(key);
                starts.add(Keys.after(Arrays.copyOf(key, length)));
                return false;
            });
        }
    }

    private void countLane(int lane) {
        byte[] stored = reader.get(Family.QUEUE_STATE, LaneState.key(storage, lane));
        LaneState before = stored == null ? LaneState.NONE : LaneState.decode(stored);
        ChunkRecords records = new ChunkRecords(storage, lane);
        Tally found = new Tally(null);
        long next = before.nextNumber();
        for (long from = 0; from < Long.MAX_VALUE; ) {
            ChunkRecords.Page page = records.read(reader, from, Long.MAX_VALUE, PAGE_BYTES);
            for (Chunk chunk : page.chunks()) {
                next = Math.max(next, chunk.number + 1);
                if (chunk.number < before.firstNumber()) {
                    // It was settled, and only its deletion is lost.
                    records.delete(chunk);
                } else {
                    count(chunk, records, found);
                }
            }
            from = page.end();
        }
        boolean isWhole = next == before.nextNumber() && found.count() == before.count();
        long mark = isWhole ? before.mark() : Position.of(lane, next, 0);
        LaneState after = new LaneState(before.firstNumber(), next, found.count(), found.bytes(), mark);
        storage.changes().put(Family.QUEUE_STATE, LaneState.key(storage, lane), after.encode());
        recorded += before.count();
        saved += found.count();
    }

    private void count(Chunk chunk, ChunkRecords records, Tally found) {
        boolean lacksReasons = chunk.lane == Outbox.LANE && !chunk.hasNotes();
        for (long slots = chunk.unsettled; slots != 0; slots &= slots - 1) {
            found.add(1, chunk.bodySize(Chunk.firstOf(slots)));
            if (lacksReasons) {
                chunk.setNote(Chunk.firstOf(slots), usualDeparture.code);
            }
        }
        if (lacksReasons) {
            records.writeLedger(chunk);
        }
    }

    private void countPostponed() {
        LongSummaryStatistics ids = new LongSummaryStatistics();
        reader.forEachWithPrefix(
                Family.SCHEDULE, storage.key(Kind.POSTPONED).finish(), (key, value) -> ids.accept(Schedule.idIn(key)));
        byte[] key = storage.key(Kind.POSTPONED_COUNT).finish();
        byte[] stored = reader.get(Family.QUEUE_STATE, key);
        if (stored != null || ids.getCount() > 0) {
            storage.changes()
                    .put(Family.QUEUE_STATE, key, Postponed.stateOf(ids.getCount(), Math.max(ids.getMax(), 0) + 1));
        }
        recorded += stored == null ? 0 : new ByteReader(stored).readLong();
        saved += ids.getCount();
    }
}
