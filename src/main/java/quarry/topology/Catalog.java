package quarry.topology;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;
import quarry.store.Batch;
import quarry.store.Family;
import quarry.store.Keys;
import quarry.store.StoreReader;

/** The batch through which all definitions are changed, and the few stored facts about the definitions as a whole. */
public final class Catalog {
    /** The byte after the group in a definition's key. These are stored, so they never change. */
    enum Kind {
        USER('u'),
        PERMISSION('a'),
        TOPIC_PERMISSION('o'),
        LIMIT('l'),
        PARAMETER('g'),
        VHOST('v'),
        EXCHANGE('e'),
        QUEUE('q'),
        BINDING('b'),
        POLICY('p'),
        NEXT_QUEUE_ID('n'),
        HAD_USER('h'),
        NODE('m'),
        CLIENT('c'),
        WILL('w'),
        RETAINED('r'),
        /** A deleted queue whose data may still be there. */
        TOMBSTONE('t');

        private final char code;

        Kind(char code) {
            this.code = code;
        }

        ByteWriter key() {
            return Keys.inGroup(Keys.DEFINITIONS_GROUP).writeOctet(code);
        }
    }

    /** Where changes go. */
    public interface Journal {
        /** Takes what one change stores, which must be written as a whole. */
        void write(Batch batch);

        /** Tells of a change by RabbitMQ's name for the event. The details are names and values in turn. */
        default void announce(String event, Object... details) {}
    }

    /** Which definitions are stored. */
    public enum Keeping {
        DURABLE,
        /** A node that joins a cluster must also learn of what is transient. */
        ALL
    }

    /** A deleted queue whose data may still be there. */
    public record Tombstone(int group, long id) {
        static Tombstone read(ByteReader key) {
            return new Tombstone(key.readShort(), key.readLong());
        }

        private ByteWriter key() {
            return Kind.TOMBSTONE.key().writeShort(group).writeLong(id);
        }
    }

    Origin origin = Origin.SINGLE_NODE;

    private final Journal journal;
    private final Keeping keeping;
    private final Set<Tombstone> tombstones = ConcurrentHashMap.newKeySet();
    private final List<Runnable> migrations = new ArrayList<>();
    private Batch changes = new Batch();
    private long nextQueueId;
    private boolean hadUser;
    private final AtomicLong memoryBytes = new AtomicLong();

    public Catalog(Journal journal, Keeping keeping) {
        this.journal = journal;
        this.keeping = keeping;
    }

    void recover(StoreReader reader) {
        forEach(reader, Kind.TOMBSTONE.key(), (key, fields) -> tombstones.add(Tombstone.read(key)));
        forEach(reader, Kind.NEXT_QUEUE_ID.key(), (key, fields) -> nextQueueId = fields.number("id"));
        forEach(reader, Kind.HAD_USER.key(), (key, fields) -> hadUser = true);
    }

    /** Reading changes nothing, since in a cluster only the log may. What it found outdated is stored anew later. */
    void migrateBy(Runnable migration) {
        migrations.add(migration);
    }

    void migrate() {
        migrations.forEach(Runnable::run);
        migrations.clear();
    }

    boolean stores(boolean durable) {
        return durable || keeping == Keeping.ALL;
    }

    /** For any thread. About how much heap all that clients have declared takes. */
    public long memoryBytes() {
        return memoryBytes.get();
    }

    void countMemory(long changeBytes) {
        memoryBytes.addAndGet(changeBytes);
    }

    boolean isUnused() {
        return nextQueueId == 0;
    }

    /** Whether there has ever been one, even if all have been deleted since. */
    public boolean hadUser() {
        return hadUser;
    }

    void noteHadUser() {
        if (!hadUser) {
            hadUser = true;
            put(Kind.HAD_USER.key(), Fields.NONE);
        }
    }

    /** A queue that is not stored leaves nothing behind, so a restart may give its id to another. */
    long allocateQueueId(boolean stored) {
        long id = nextQueueId;
        nextQueueId = id + 1;
        if (stored) {
            put(Kind.NEXT_QUEUE_ID.key(), Fields.NONE.with("id", id + 1));
        }
        return id;
    }

    public long nextQueueId() {
        return nextQueueId;
    }

    /** For any thread. */
    public List<Tombstone> tombstones() {
        return List.copyOf(tombstones);
    }

    void putTombstone(Tombstone tombstone) {
        tombstones.add(tombstone);
        put(tombstone.key(), Fields.NONE);
    }

    void removeTombstone(Tombstone tombstone) {
        if (tombstones.remove(tombstone)) {
            delete(tombstone.key());
        }
    }

    void put(ByteWriter key, Fields fields) {
        changes.put(Family.DEFINITIONS, key.finish(), fields.encode());
    }

    void delete(ByteWriter key) {
        changes.delete(Family.DEFINITIONS, key.finish());
    }

    void announce(String event, Object... details) {
        journal.announce(event, details);
    }

    /** Submits the changes so far as one atomic batch. */
    void commit() {
        if (!changes.isEmpty()) {
            changes.requireSync();
            journal.write(changes);
            changes = new Batch();
        }
    }

    /** Passes on the rest of each key that starts with {@code prefix}, and its record. */
    static void forEach(StoreReader reader, ByteWriter prefix, BiConsumer<ByteReader, Fields> action) {
        reader.forEachWithPrefix(
                Family.DEFINITIONS,
                prefix.finish(),
                (key, value) -> action.accept(new ByteReader(key, prefix.size(), key.length), Fields.decode(value)));
    }
}
