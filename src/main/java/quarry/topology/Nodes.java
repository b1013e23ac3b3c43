package quarry.topology;

import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import quarry.store.StoreReader;
import quarry.topology.Catalog.Kind;
import quarry.topology.Change.Effect;

/** What a cluster has agreed about its nodes: which take part, and which of their entries it has applied. */
public final class Nodes {
    /** These are stored by name. */
    public enum Standing {
        PRESENT,
        /** Present, but without clients or leaders, for maintenance. */
        DRAINED,
        /** The others no longer hear from it. It may not know that yet. */
        LOST,
        /** It has stopped, and said so. */
        LEFT;

        public boolean takesPart() {
            return this == PRESENT || this == DRAINED;
        }
    }

    /**
     * What the cluster has recorded of one node.
     *
     * @param incarnation chosen at random by a node that starts, or that finds itself lost
     * @param sequence the number of that incarnation's last entry
     * @param version how many entries of all nodes there were by then
     */
    public record Entry(long incarnation, long sequence, long version, Standing standing) {}

    private final Catalog catalog;
    private final Consumer<String> onGone;
    private final Map<String, Entry> entries = new ConcurrentHashMap<>();

    /** {@code onGone} hears of each node whose transient queues are no more. */
    Nodes(Catalog catalog, Consumer<String> onGone) {
        this.catalog = catalog;
        this.onGone = onGone;
    }

    public Map<String, Entry> all() {
        return Collections.unmodifiableMap(entries);
    }

    /** An incarnation that has been replaced, or has not arrived, is as good as lost. */
    public Standing standingOf(String node, long incarnation) {
        Entry entry = entries.get(node);
        return entry == null || entry.incarnation != incarnation ? Standing.LOST : entry.standing;
    }

    /** How many entries have been applied. */
    public long version() {
        return entries.values().stream().mapToLong(Entry::version).max().orElse(0);
    }

    void recover(StoreReader reader) {
        Catalog.forEach(
                reader,
                Kind.NODE.key(),
                (key, fields) -> entries.put(
                        key.readText(),
                        new Entry(
                                fields.number("incarnation"),
                                fields.number("sequence"),
                                fields.number("version"),
                                fields.constant("standing", Standing.values()))));
    }

    Effect admit(String node, long incarnation, long sequence) {
        Entry last = entries.get(node);
        if (last != null && last.incarnation == incarnation) {
            if (!last.standing.takesPart() || sequence <= last.sequence) {
                return Effect.UNCHANGED;
            }
            put(node, new Entry(incarnation, sequence, version() + 1, last.standing));
            return Effect.UPDATED;
        }
        if (sequence != 0) {
            return Effect.UNCHANGED;
        }
        onGone.accept(node);
        put(node, new Entry(incarnation, 0, version() + 1, Standing.PRESENT));
        return Effect.CREATED;
    }

    Effect setStanding(String node, long incarnation, Standing standing) {
        Entry last = entries.get(node);
        if (last == null || !standingOf(node, incarnation).takesPart()) {
            return Effect.ABSENT;
        }
        put(node, new Entry(incarnation, last.sequence, last.version, standing));
        if (!standing.takesPart()) {
            onGone.accept(node);
        }
        return Effect.UPDATED;
    }

    private void put(String node, Entry entry) {
        entries.put(node, entry);
        catalog.put(
                Kind.NODE.key().writeText(node),
                Fields.NONE
                        .with("incarnation", entry.incarnation)
                        .with("sequence", entry.sequence)
                        .with("version", entry.version)
                        .with("standing", entry.standing));
    }
}
