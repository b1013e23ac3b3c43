package quarry.queue;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import quarry.message.BigEndian;
import quarry.store.Keys;
import quarry.store.StoreReader;

/** Entries on disk, ordered by when they fall due. However many there are, memory holds only where the next one is. */
final class Schedule {
    /** Keeps one turn of the queue short when much is due at once. */
    private static final int MAX_ENTRIES_PER_READ = 4096;

    @SuppressWarnings("ArrayRecordComponent") // Entries are never compared.
    record Entry(long dueMillis, long id, byte[] payload) {}

    static final class Page {
        final List<Entry> due = new ArrayList<>();
        long bytes;

        @Nullable
        Entry following;
    }

    private final QueueStorage storage;
    private final QueueStorage.Kind kind;
    private long nextDueMillis = QueueCore.NEVER;
    private long nextId;
    private boolean mayHaveEntries;
    private boolean reading;
    private int clearings;

    Schedule(QueueStorage storage, QueueStorage.Kind kind) {
        this.storage = storage;
        this.kind = kind;
    }

    void recover(StoreReader reader) {
        Entry first = read(reader, key(0, 0), -1, 0).following;
        if (first != null) {
            mayHaveEntries = true;
            watch(first.dueMillis, first.id);
        }
    }

    /** Stores an entry. {@link #takeDue} is only sure to find it once it is watched. */
    void put(long dueMillis, long id, byte[] payload) {
        mayHaveEntries = true;
        storage.changes().put(storage.family(kind), key(dueMillis, id), payload);
    }

    void watch(long dueMillis, long id) {
        if (dueMillis < nextDueMillis || (dueMillis == nextDueMillis && id < nextId)) {
            nextDueMillis = dueMillis;
            nextId = id;
        }
    }

    void delete(long dueMillis, long id) {
        storage.changes().delete(storage.family(kind), key(dueMillis, id));
    }

    void clear() {
        if (mayHaveEntries) {
            storage.deleteAll(kind);
        }
        mayHaveEntries = false;
        nextDueMillis = QueueCore.NEVER;
        clearings++;
    }

    long wakeAtMillis() {
        return reading ? QueueCore.NEVER : nextDueMillis;
    }

    /** Starts to read what is due. Entries stay stored until they are deleted, but are not watched any more. */
    void takeDue(long nowMillis, Consumer<Entry> action) {
        if (wakeAtMillis() > nowMillis) {
            return;
        }
        byte[] from = key(nextDueMillis, nextId);
        int maxBytes = storage.readAheadBytes();
        int clearingsBefore = clearings;
        nextDueMillis = QueueCore.NEVER;
        reading = true;
        storage.read(reader -> read(reader, from, nowMillis, maxBytes), page -> {
            reading = false;
            if (clearings == clearingsBefore) {
                page.due.forEach(action);
                if (page.following != null) {
                    watch(page.following.dueMillis, page.following.id);
                }
            }
        });
    }

    /** A query for the watched entries from a given one on, due or not. */
    Function<StoreReader, Page> view(long dueMillis, long id, int maxBytes) {
        // Before the next one that is due there are only deletions, which are slow to read past.
        byte[] from = !reading && dueMillis < nextDueMillis ? key(nextDueMillis, 0) : key(dueMillis, id);
        return reader -> read(reader, from, QueueCore.NEVER, maxBytes);
    }

    private Page read(StoreReader reader, byte[] from, long nowMillis, int maxBytes) {
        Page page = new Page();
        reader.scan(storage.family(kind), from, Keys.after(storage.key(kind).finish()), (key, value) -> {
            byte[] payload = value.readRest();
            long dueMillis = BigEndian.getLong(key, QueueStorage.PREFIX_BYTES);
            Entry entry = new Entry(dueMillis, idIn(key), payload);
            if (dueMillis > nowMillis || page.bytes >= maxBytes || page.due.size() == MAX_ENTRIES_PER_READ) {
                page.following = entry;
                return false;
            }
            page.bytes += payload.length;
            return page.due.add(entry);
        });
        return page;
    }

    static long idIn(byte[] key) {
        return BigEndian.getLong(key, key.length - Long.BYTES);
    }

    private byte[] key(long dueMillis, long id) {
        return storage.key(kind).writeLong(dueMillis).writeLong(id).finish();
    }
}
