package quarry.topology;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;
import quarry.queue.QueueCore;
import quarry.queue.QueueIdentity;
import quarry.store.Batch;
import quarry.store.Family;
import quarry.store.Keys;
import quarry.store.StoreReader;

/** The stored definitions that belong to no vhost, and the batch through which all definitions are changed. */
public final class Catalog {
    /** The byte after the group in a definition's key. These are stored, so they never change. */
    enum Kind {
        USER('u'),
        VHOST('v'),
        EXCHANGE('e'),
        QUEUE('q'),
        BINDING('b'),
        POLICY('p'),
        NEXT_QUEUE_ID('n'),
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

    private final Consumer<Batch> journal;
    private Batch changes = new Batch();
    private long nextQueueId;

    /** {@code journal} must submit each batch to the store before it returns. */
    public Catalog(Consumer<Batch> journal) {
        this.journal = journal;
    }

    /** Returns false for a store that has never been used. */
    public boolean recover(StoreReader reader) {
        forEach(reader, Kind.TOMBSTONE.key(), (key, fields) -> {
            int group = key.readShort();
            long id = key.readLong();
            QueueCore.eraseUnopened(group, id, changes);
            changes.delete(Family.DEFINITIONS, tombstoneKey(group, id).finish());
        });
        forEach(reader, Kind.NEXT_QUEUE_ID.key(), (key, fields) -> nextQueueId = fields.number("id"));
        return nextQueueId > 0;
    }

    /** Gives a new store its first vhost and user. */
    public void setUp(String vhost, User user) {
        put(Kind.VHOST.key().writeText(vhost), Fields.NONE);
        put(Kind.USER.key().writeText(user.name()), Fields.NONE.with("password_hash", user.passwordHash()));
        allocateQueueId(true);
    }

    public List<String> readVhosts(StoreReader reader) {
        List<String> names = new ArrayList<>();
        forEach(reader, Kind.VHOST.key(), (key, fields) -> names.add(key.readText()));
        return names;
    }

    public List<User> readUsers(StoreReader reader) {
        List<User> users = new ArrayList<>();
        forEach(
                reader,
                Kind.USER.key(),
                (key, fields) -> users.add(new User(key.readText(), fields.text("password_hash"))));
        return users;
    }

    /** A queue that is not stored leaves nothing behind, so a restart may give its id to another. */
    long allocateQueueId(boolean stored) {
        long id = nextQueueId++;
        if (stored) {
            put(Kind.NEXT_QUEUE_ID.key(), Fields.NONE.with("id", nextQueueId));
        }
        return id;
    }

    void putTombstone(QueueIdentity queue) {
        put(tombstoneKey(queue.group(), queue.id()), Fields.NONE);
    }

    /** Completes the batch that erases a deleted queue's data. Any thread may call this. */
    public static void removeTombstone(QueueIdentity queue, Batch batch) {
        if (queue.isDurable()) {
            batch.delete(
                    Family.DEFINITIONS, tombstoneKey(queue.group(), queue.id()).finish());
        }
    }

    private static ByteWriter tombstoneKey(int group, long id) {
        return Kind.TOMBSTONE.key().writeShort(group).writeLong(id);
    }

    void put(ByteWriter key, Fields fields) {
        changes.put(Family.DEFINITIONS, key.finish(), fields.encode());
    }

    void delete(ByteWriter key) {
        changes.delete(Family.DEFINITIONS, key.finish());
    }

    /** Submits the changes so far as one atomic batch. */
    public void commit() {
        if (!changes.isEmpty()) {
            changes.requireSync();
            journal.accept(changes);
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
