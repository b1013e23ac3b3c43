package quarry.queue;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import quarry.message.BigEndian;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;
import quarry.message.FieldValue;
import quarry.message.Message;
import quarry.message.Property;
import quarry.message.ShortString;
import quarry.store.Family;
import quarry.store.Keys;
import quarry.store.StoreReader;

/**
 * The keys of the messages that a queue has taken, on disk, each with the time at which it is forgotten. Keys are filed
 * by period, so that one range deletion removes a whole period's once the last of them has run out.
 */
final class Deduplication {
    private static final ShortString KEY_HEADER = ShortString.of("x-deduplication-header");

    /** Range deletions must be rare, so a period lasts at least this long, however soon its keys run out. */
    private static final long MIN_PERIOD_MILLIS = 60_000;

    private static final class Period {
        final long startMillis;
        long lastExpiryMillis;

        /** Whether any of its keys is in the spill family. */
        boolean spilled;

        Period(long startMillis, long lastExpiryMillis) {
            this.startMillis = startMillis;
            this.lastExpiryMillis = lastExpiryMillis;
        }
    }

    /** Where some of a period's keys are. */
    private record Shelf(Family family, long startMillis) {}

    private final QueueContext context;
    private final QueueStorage storage;
    private final List<Period> periods = new ArrayList<>(0);
    private boolean changed;

    Deduplication(QueueContext context) {
        this.context = context;
        this.storage = context.storage;
    }

    void recover(StoreReader reader) {
        byte[] state = reader.get(Family.QUEUE_STATE, stateKey());
        ByteReader stored = new ByteReader(state == null ? new byte[0] : state);
        while (stored.remaining() > 0) {
            periods.add(new Period(stored.readLong(), stored.readLong()));
        }
    }

    boolean checks(Publication publication) {
        return context.settings.deduplicationMillis() > 0 && publication.origin != Publication.Origin.DEAD_LETTER;
    }

    /** A moved message has no key. Nor has a dead letter, also when it comes by way of a delayed exchange. */
    static @Nullable ByteBuffer keyOf(Message message) {
        if (message.isDeadLettered() || message.isMoved()) {
            return null;
        }
        FieldValue header = message.headers().get(KEY_HEADER);
        if (header != null) {
            return ByteBuffer.wrap(header.asBytes());
        }
        ShortString id = message.text(Property.MESSAGE_ID);
        return id == null ? null : ByteBuffer.wrap(id.toBytes());
    }

    /** Finds which of these messages' keys are remembered. */
    void lookUp(List<Message> messages, Consumer<Set<ByteBuffer>> onSeen) {
        List<Shelf> shelves = periods.stream().flatMap(this::shelvesOf).toList();
        long nowMillis = context.nowMillis;
        storage.read(reader -> seenAmong(messages, shelves, nowMillis, reader), onSeen);
    }

    private Set<ByteBuffer> seenAmong(List<Message> messages, List<Shelf> shelves, long nowMillis, StoreReader reader) {
        Set<ByteBuffer> seen = new HashSet<>();
        for (Message message : messages) {
            ByteBuffer key = keyOf(message);
            for (int i = 0; key != null && i < shelves.size(); i++) {
                byte[] expiry = reader.get(shelves.get(i).family, storedKey(shelves.get(i).startMillis, key));
                if (expiry != null && BigEndian.getLong(expiry, 0) > nowMillis) {
                    seen.add(key);
                }
            }
        }
        return seen;
    }

    /** A key lasts as its message does. One that outlived a lost message would make its publisher's retry vanish. */
    void remember(ByteBuffer key, Message message) {
        boolean persistent = context.persists(message);
        long ttlMillis = context.settings.deduplicationMillis();
        long expiryMillis = context.nowMillis + ttlMillis;
        Period period = periods.isEmpty() ? null : periods.get(periods.size() - 1);
        if (period == null || context.nowMillis - period.startMillis >= Math.max(ttlMillis, MIN_PERIOD_MILLIS)) {
            period = new Period(context.nowMillis, context.nowMillis + MIN_PERIOD_MILLIS);
            periods.add(period);
        }
        period.lastExpiryMillis = Math.max(period.lastExpiryMillis, expiryMillis);
        period.spilled |= !persistent;
        changed = true;
        byte[] value = new ByteWriter(Long.BYTES).writeLong(expiryMillis).finish();
        storage.changes()
                .put(persistent ? Family.DEDUPLICATION : Family.SPILL, storedKey(period.startMillis, key), value);
    }

    long wakeAtMillis() {
        return periods.isEmpty() ? QueueCore.NEVER : periods.get(0).lastExpiryMillis;
    }

    void forgetExpired() {
        while (wakeAtMillis() <= context.nowMillis) {
            forgetOldest();
        }
    }

    private void forgetOldest() {
        shelvesOf(periods.remove(0)).forEach(shelf -> {
            byte[] prefix = periodPrefix(shelf.startMillis).finish();
            storage.changes().deleteRange(shelf.family, prefix, Keys.after(prefix));
        });
        changed = true;
    }

    void flush() {
        if (changed && storage.isDurable()) {
            ByteWriter state = new ByteWriter();
            periods.forEach(period -> state.writeLong(period.startMillis).writeLong(period.lastExpiryMillis));
            if (periods.isEmpty()) {
                storage.changes().delete(Family.QUEUE_STATE, stateKey());
            } else {
                storage.changes().put(Family.QUEUE_STATE, stateKey(), state.finish());
            }
        }
        changed = false;
    }

    void erase() {
        while (!periods.isEmpty()) {
            forgetOldest();
        }
        flush();
    }

    private Stream<Shelf> shelvesOf(Period period) {
        return Stream.of(Family.DEDUPLICATION, Family.SPILL)
                .filter(family -> family == Family.SPILL ? period.spilled : storage.isDurable())
                .map(family -> new Shelf(family, period.startMillis));
    }

    private ByteWriter periodPrefix(long startMillis) {
        return storage.key(QueueStorage.Kind.SEEN_KEY).writeLong(startMillis);
    }

    @SuppressWarnings("ByteBufferBackingArray") // A key wraps a whole array.
    private byte[] storedKey(long startMillis, ByteBuffer key) {
        return periodPrefix(startMillis).writeBytes(key.array()).finish();
    }

    private byte[] stateKey() {
        return storage.key(QueueStorage.Kind.SEEN_PERIODS).finish();
    }
}
