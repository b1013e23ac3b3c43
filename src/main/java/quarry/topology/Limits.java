package quarry.topology;

import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import quarry.message.ByteWriter;
import quarry.store.StoreReader;
import quarry.topology.Catalog.Kind;
import quarry.topology.Change.Effect;

/** The limits that are set for vhosts and users. */
public final class Limits {
    public record Setting(Limit limit, String subject) {}

    private final Catalog catalog;
    private final Map<Setting, Long> values = new ConcurrentHashMap<>();

    Limits(Catalog catalog) {
        this.catalog = catalog;
    }

    /** {@link Limit#NONE} if it is not set. */
    public long get(Limit limit, String subject) {
        return values.getOrDefault(new Setting(limit, subject), Limit.NONE);
    }

    public Map<Setting, Long> all() {
        return Collections.unmodifiableMap(values);
    }

    void recover(StoreReader reader) {
        Catalog.forEach(
                reader,
                Kind.LIMIT.key(),
                (key, fields) -> values.put(
                        new Setting(fields.constant("limit", Limit.values()), key.readText()), fields.number("value")));
    }

    void copyFrom(Limits other) {
        values.putAll(other.values);
    }

    Effect set(Limit limit, String subject, long value) {
        Setting setting = new Setting(limit, subject);
        ByteWriter key = Kind.LIMIT.key().writeText(subject).writeText(limit.name());
        String event = limit.isPerVhost() ? "vhost.limits" : "user.limits";
        if (value >= 0) {
            catalog.put(key, Fields.NONE.with("limit", limit).with("value", value));
            catalog.announce(event + ".set", "name", subject, limit.key(), value);
            return Effect.ofPut(values.put(setting, value), value);
        }
        if (values.remove(setting) == null) {
            return Effect.ABSENT;
        }
        catalog.delete(key);
        catalog.announce(event + ".cleared", "name", subject, "limit", limit.key());
        return Effect.DELETED;
    }

    void clear(String subject, Predicate<Limit> which) {
        Arrays.stream(Limit.values()).filter(which).forEach(limit -> set(limit, subject, -1));
    }
}
