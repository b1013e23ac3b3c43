package quarry.topology;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;
import quarry.message.BrokerException;
import quarry.message.ByteWriter;
import quarry.message.Message;
import quarry.message.ShortString;
import quarry.store.StoreReader;
import quarry.topology.Catalog.Kind;
import quarry.topology.Change.Effect;

/** One vhost's last retained message for each routing key. Any thread may look them up. */
public final class RetainedMessages {
    /** What the map and the key take, beside the key's bytes. */
    private static final int ENTRY_BYTES = 80;

    private final Catalog catalog;
    private final String vhost;
    private final NavigableMap<ShortString, Message> byKey = new ConcurrentSkipListMap<>();
    private long memoryBytes;

    RetainedMessages(Catalog catalog, String vhost) {
        this.catalog = catalog;
        this.vhost = vhost;
    }

    /** The message with this key, or else with the next. It may have expired. */
    public @Nullable Message from(ShortString key) {
        return valueOf(byKey.ceilingEntry(key));
    }

    public @Nullable Message after(ShortString key) {
        return valueOf(byKey.higherEntry(key));
    }

    private static @Nullable Message valueOf(Map.@Nullable Entry<ShortString, Message> entry) {
        return entry == null ? null : entry.getValue();
    }

    public static boolean hasExpired(Message message, long nowMillis) {
        return nowMillis - message.receivedAtMillis() >= message.timeToLiveMillis();
    }

    long memoryBytes() {
        return memoryBytes;
    }

    void recover(StoreReader reader) {
        Catalog.forEach(reader, prefix(), (key, fields) -> show(fields.message("message")));
    }

    /** All or none. A message without a body clears its key. What takes no more room than before is never refused. */
    Effect put(List<Message> messages, long roomBytes, long nowMillis) {
        Map<ShortString, Message> last = new HashMap<>();
        messages.forEach(message -> last.put(message.routingKey(), message));
        long growth = last.values().stream()
                .mapToLong(message -> costOf(message) - costOf(byKey.get(message.routingKey())))
                .sum();
        if (growth > Math.max(0, roomBytes)) {
            List<Message> expired = byKey.values().stream()
                    .filter(message -> hasExpired(message, nowMillis) && !last.containsKey(message.routingKey()))
                    .toList();
            if (growth
                    > roomBytes
                            + expired.stream()
                                    .mapToLong(RetainedMessages::costOf)
                                    .sum()) {
                throw BrokerException.preconditionFailed("retained messages have used up QUARRY_RETAINED_MEMORY");
            }
            expired.forEach(message -> remove(message.routingKey()));
        }
        last.values().forEach(this::put);
        return Effect.UPDATED;
    }

    private void put(Message message) {
        if (message.bodySize() == 0) {
            remove(message.routingKey());
        } else {
            show(message);
            catalog.put(prefix().writeShortString(message.routingKey()), Fields.NONE.with("message", message));
        }
    }

    private void show(Message message) {
        memoryBytes += costOf(message) - costOf(byKey.put(message.routingKey().copy(), message));
    }

    private void remove(ShortString key) {
        Message before = byKey.remove(key);
        if (before != null) {
            memoryBytes -= costOf(before);
            catalog.delete(prefix().writeShortString(key));
        }
    }

    void deleteAll() {
        byKey.keySet().forEach(this::remove);
    }

    private static long costOf(@Nullable Message message) {
        return message == null || message.bodySize() == 0
                ? 0
                : message.memoryBytes() + message.routingKey().length() + ENTRY_BYTES;
    }

    private ByteWriter prefix() {
        return Kind.RETAINED.key().writeText(vhost);
    }
}
