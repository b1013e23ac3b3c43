package quarry.queue;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import quarry.message.FieldTable;
import quarry.message.FieldTable.Entry;
import quarry.message.FieldType;
import quarry.message.FieldValue;
import quarry.message.Message;
import quarry.message.Property;
import quarry.message.RoutingKeys;
import quarry.message.ShortString;
import quarry.queue.QueueSettings.DeadLettering;

/** Writes and reads the history of a dead letter, in the headers that RabbitMQ uses. */
public final class DeadLetters {
    private static final ShortString DEATHS = ShortString.of("x-death");
    private static final ShortString COUNT = ShortString.of("count");
    private static final ShortString REASON = ShortString.of("reason");
    private static final ShortString QUEUE = ShortString.of("queue");
    private static final ShortString TIME = ShortString.of("time");
    private static final ShortString EXCHANGE = ShortString.of("exchange");
    private static final ShortString ROUTING_KEYS = ShortString.of("routing-keys");
    private static final ShortString ORIGINAL_EXPIRATION = ShortString.of("original-expiration");
    private static final FieldValue REJECTED = FieldValue.of(Departure.REJECTED.toString());
    private static final List<ShortString> FIRST_DEATH = summaryNames("x-first-death-");
    private static final List<ShortString> LAST_DEATH = summaryNames("x-last-death-");

    private final FieldValue queue;

    public DeadLetters(String queueName) {
        queue = FieldValue.of(queueName);
    }

    private static List<ShortString> summaryNames(String prefix) {
        return List.of(
                ShortString.of(prefix + "exchange"),
                ShortString.of(prefix + "queue"),
                ShortString.of(prefix + "reason"));
    }

    /** The message as it goes to the dead-letter exchange. */
    public Message of(Message message, Departure departure, DeadLettering rules, long nowMillis) {
        FieldValue reason = FieldValue.of(departure.toString());
        List<FieldValue> summary = List.of(FieldValue.of(message.exchange()), queue, reason);
        List<Entry> written = new ArrayList<>();
        written.add(new Entry(DEATHS, FieldValue.of(history(message, reason, nowMillis))));
        for (int i = 0; i < summary.size() && !message.isDeadLettered(); i++) {
            written.add(new Entry(FIRST_DEATH.get(i), summary.get(i)));
        }
        for (int i = 0; i < summary.size(); i++) {
            written.add(new Entry(LAST_DEATH.get(i), summary.get(i)));
        }
        return message.without(Property.EXPIRATION)
                .withHeaders(message.headers().withAll(written))
                .withAddress(rules.exchange(), Objects.requireNonNullElse(rules.routingKey(), message.routingKey()))
                .deadLetteredAt(nowMillis);
    }

    /** One entry for each queue and reason, the most recent first. */
    private List<FieldValue> history(Message message, FieldValue reason, long nowMillis) {
        List<FieldValue> deaths = deathsOf(message);
        if (message.isMoved()) {
            forgetWayFromHere(deaths);
        }
        for (int i = 0; i < deaths.size(); i++) {
            FieldTable death = deaths.get(i).asTable();
            if (queue.equals(death.get(QUEUE)) && reason.equals(death.get(REASON))) {
                long count = Objects.requireNonNull(death.get(COUNT)).asLong();
                List<Entry> entries = death.entries();
                entries.replaceAll(
                        entry -> entry.name().equals(COUNT) ? new Entry(COUNT, FieldValue.of(count + 1)) : entry);
                deaths.remove(i);
                deaths.add(0, FieldValue.of(FieldTable.of(entries)));
                return deaths;
            }
        }
        deaths.add(0, FieldValue.of(firstDeath(message, reason, nowMillis)));
        return deaths;
    }

    /** A message that an operator brought back may take the same way again, which would otherwise count as a loop. */
    private void forgetWayFromHere(List<FieldValue> deaths) {
        int here = deaths.stream()
                .map(death -> death.asTable().get(QUEUE))
                .toList()
                .indexOf(queue);
        deaths.subList(0, Math.max(here, 0))
                .removeIf(death -> !REJECTED.equals(death.asTable().get(REASON)));
    }

    private FieldTable firstDeath(Message message, FieldValue reason, long nowMillis) {
        List<FieldValue> keys = new ArrayList<>();
        keys.add(FieldValue.of(message.routingKey()));
        RoutingKeys.extra(message).forEach(key -> keys.add(FieldValue.of(key)));
        List<Entry> entries = new ArrayList<>();
        ShortString expiration = message.text(Property.EXPIRATION);
        if (expiration != null) {
            entries.add(new Entry(ORIGINAL_EXPIRATION, FieldValue.of(expiration)));
        }
        entries.add(new Entry(COUNT, FieldValue.of(1)));
        entries.add(new Entry(REASON, reason));
        entries.add(new Entry(QUEUE, queue));
        entries.add(new Entry(TIME, FieldValue.timestamp(nowMillis / 1000)));
        entries.add(new Entry(EXCHANGE, FieldValue.of(message.exchange())));
        entries.add(new Entry(ROUTING_KEYS, FieldValue.of(keys)));
        return FieldTable.of(entries);
    }

    /** The queues that a dead letter has died in since a consumer last rejected it. Going back to one is a loop. */
    public static List<String> loopsOf(Message deadLetter) {
        List<String> queues = new ArrayList<>(1);
        for (FieldValue value : deathsOf(deadLetter)) {
            FieldTable death = value.asTable();
            if (REJECTED.equals(death.get(REASON))) {
                break;
            }
            queues.add(String.valueOf(death.get(QUEUE)));
        }
        return queues;
    }

    /** The queue where a message died last, and the exchange and key with which it had come there. */
    public record LastDeath(String queue, ShortString exchange, ShortString routingKey) {}

    /** Null if the header is missing or malformed. A publisher may have written it, as when it came from elsewhere. */
    public static @Nullable LastDeath lastDeathOf(Message message) {
        FieldValue first = firstOf(message.headers().get(DEATHS));
        if (first == null || first.type() != FieldType.TABLE) {
            return null;
        }
        FieldTable death = first.asTable();
        ShortString queue = textOf(death.get(QUEUE));
        ShortString exchange = textOf(death.get(EXCHANGE));
        ShortString key = textOf(firstOf(death.get(ROUTING_KEYS)));
        return queue == null || exchange == null || key == null ? null : new LastDeath(queue.toString(), exchange, key);
    }

    private static @Nullable FieldValue firstOf(@Nullable FieldValue array) {
        List<FieldValue> values = array != null && array.type() == FieldType.ARRAY ? array.asList() : List.of();
        return values.isEmpty() ? null : values.get(0);
    }

    private static @Nullable ShortString textOf(@Nullable FieldValue value) {
        return value == null ? null : value.asShortString();
    }

    private static List<FieldValue> deathsOf(Message message) {
        FieldValue deaths = message.isDeadLettered() ? message.headers().get(DEATHS) : null;
        return deaths == null ? new ArrayList<>(1) : deaths.asList();
    }
}
