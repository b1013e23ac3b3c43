package quarry.topology;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import quarry.message.FieldTable;
import quarry.message.FieldValue;
import quarry.message.ShortString;

/**
 * A client that goes by an id of its own choice, and what it keeps between its connections.
 *
 * @param expiryMillis how long it outlasts its connection
 * @param queues those that last as long as some client holds them, each with this client's notes
 */
public record NamedClient(
        String id, String user, Attachment attachment, long expiryMillis, Map<String, FieldTable> queues) {

    /** Something that lasts as long as a session, and falls due some time after its end. */
    public record Attachment(long session, String node, long dueAtMillis) {
        static final Comparator<Attachment> BY_TIME =
                Comparator.comparingLong(Attachment::dueAtMillis).thenComparingLong(Attachment::session);

        static final long CONNECTED = Long.MAX_VALUE;

        /** The session went with its node, at a time that the definitions do not know. It is due to be released. */
        static final long ABANDONED = 0;

        public boolean isAbandoned() {
            return dueAtMillis == ABANDONED;
        }

        boolean isReleased() {
            return dueAtMillis != CONNECTED && !isAbandoned();
        }

        Attachment dueAt(long epochMillis) {
            return new Attachment(session, node, epochMillis);
        }

        static Attachment read(Fields fields) {
            return new Attachment(fields.number("session"), fields.text("node"), fields.number("due"));
        }

        Fields fields() {
            return Fields.NONE.with("session", session).with("node", node).with("due", dueAtMillis);
        }
    }

    NamedClient with(Attachment next, long nextExpiryMillis) {
        return new NamedClient(id, user, next, nextExpiryMillis, queues);
    }

    NamedClient holding(Map<String, FieldTable> next) {
        return new NamedClient(id, user, attachment, expiryMillis, Map.copyOf(next));
    }

    /** Whether a restart must know of it. */
    boolean leavesTraces() {
        return expiryMillis > 0 || !queues.isEmpty();
    }

    static NamedClient read(String id, Fields fields) {
        Map<String, FieldTable> queues = new HashMap<>();
        fields.table("queues")
                .entries()
                .forEach(queue ->
                        queues.put(queue.name().toString(), queue.value().asTable()));
        return new NamedClient(
                id, fields.text("user"), Attachment.read(fields), fields.number("expiry"), Map.copyOf(queues));
    }

    Fields fields() {
        FieldTable held = FieldTable.of(queues.entrySet().stream()
                .map(queue -> new FieldTable.Entry(ShortString.of(queue.getKey()), FieldValue.of(queue.getValue())))
                .toList());
        return attachment
                .fields()
                .with("user", user)
                .with("expiry", expiryMillis)
                .with("queues", held.sorted());
    }
}
