package quarry.topology;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import quarry.message.ByteWriter;
import quarry.store.StoreReader;
import quarry.topology.Catalog.Kind;
import quarry.topology.Change.Effect;
import quarry.topology.NamedClient.Attachment;

/** One vhost's wills, by session, from the client's arrival until they are published or withdrawn. */
public final class Wills {
    public record Entry(String clientId, Attachment attachment, Will will) {}

    private final Catalog catalog;
    private final String vhost;
    private final Map<Long, Entry> bySession = new ConcurrentHashMap<>();
    private final Map<String, Integer> countByClient = new ConcurrentHashMap<>();
    private final NavigableSet<Entry> pending =
            new TreeSet<>(Comparator.comparing(Entry::attachment, Attachment.BY_TIME));
    private final AtomicLong pendingBytes = new AtomicLong();

    Wills(Catalog catalog, String vhost) {
        this.catalog = catalog;
        this.vhost = vhost;
    }

    /** For any thread. Whether a client id has a will of some other session than this one. */
    public boolean hasOther(String clientId, long session) {
        return countByClient.getOrDefault(clientId, 0) > (bySession.containsKey(session) ? 1 : 0);
    }

    /** Those whose sessions are over, the first due first. For the thread that changes the definitions. */
    public Iterable<Entry> pending() {
        return pending;
    }

    /** For any thread. The memory that the pending ones take. */
    public long pendingBytes() {
        return pendingBytes.get();
    }

    /** For any thread. Zero if the session has no will. */
    public long bytesOf(long session) {
        Entry entry = bySession.get(session);
        return entry == null ? 0 : entry.will.message().memoryBytes();
    }

    void recover(StoreReader reader) {
        Catalog.forEach(
                reader,
                prefix(),
                (key, fields) -> show(new Entry(fields.text("client"), Attachment.read(fields), Will.read(fields))));
    }

    void put(Entry entry) {
        show(entry);
        Fields fields = entry.attachment.fields().with("client", entry.clientId);
        catalog.put(prefix().writeLong(entry.attachment.session()), entry.will.addTo(fields));
    }

    private void show(Entry entry) {
        Entry before = bySession.put(entry.attachment.session(), entry);
        catalog.countMemory(Weights.of(entry) - Weights.of(before));
        if (before != null) {
            removePending(before);
        } else {
            countByClient.merge(entry.clientId, 1, Integer::sum);
        }
        if (entry.attachment.dueAtMillis() != Attachment.CONNECTED) {
            pending.add(entry);
            pendingBytes.addAndGet(entry.will.message().memoryBytes());
        }
    }

    private void removePending(Entry entry) {
        if (pending.remove(entry)) {
            pendingBytes.addAndGet(-entry.will.message().memoryBytes());
        }
    }

    Effect remove(long session) {
        Entry before = bySession.remove(session);
        catalog.countMemory(-Weights.of(before));
        if (before != null) {
            removePending(before);
            countByClient.computeIfPresent(before.clientId, (id, count) -> count == 1 ? null : count - 1);
            catalog.delete(prefix().writeLong(session));
        }
        return Effect.ofDelete(before);
    }

    /** A client that is back within its will's delay withdraws it. One that starts afresh ends the delay. */
    void supersede(long session, boolean resumed, long nowMillis) {
        Entry entry = bySession.get(session);
        if (entry == null || (entry.attachment.isReleased() && entry.attachment.dueAtMillis() <= nowMillis)) {
            return;
        }
        if (resumed && entry.will.delayMillis() > 0) {
            remove(session);
        } else {
            // A session that is still open may have heard its client's goodbye, so its release decides.
            Attachment attachment =
                    entry.attachment.isReleased() ? entry.attachment.dueAt(nowMillis) : entry.attachment;
            put(new Entry(entry.clientId, attachment, entry.will.withDelayOfAtMost(0)));
        }
    }

    void release(long session, long expiryMillis, long nowMillis) {
        Entry entry = bySession.get(session);
        if (entry != null && !entry.attachment.isReleased()) {
            Will will = entry.will.withDelayOfAtMost(expiryMillis);
            put(new Entry(entry.clientId, entry.attachment.dueAt(nowMillis + will.delayMillis()), will));
        }
    }

    void abandon(Predicate<Attachment> isGone) {
        bySession.values().stream()
                .filter(entry -> isGone.test(entry.attachment))
                .toList()
                .forEach(entry ->
                        put(new Entry(entry.clientId, entry.attachment.dueAt(Attachment.ABANDONED), entry.will)));
    }

    void deleteAll() {
        List.copyOf(bySession.keySet()).forEach(this::remove);
    }

    private ByteWriter prefix() {
        return Kind.WILL.key().writeText(vhost);
    }
}
