package quarry.queue;

import static quarry.queue.QueueArgument.CACHE_TTL;
import static quarry.queue.QueueArgument.CONSUMER_TIMEOUT;
import static quarry.queue.QueueArgument.DEAD_LETTER_EXCHANGE;
import static quarry.queue.QueueArgument.DEAD_LETTER_ROUTING_KEY;
import static quarry.queue.QueueArgument.DEAD_LETTER_STRATEGY;
import static quarry.queue.QueueArgument.DELAYED_RETRY_MAX;
import static quarry.queue.QueueArgument.DELAYED_RETRY_MIN;
import static quarry.queue.QueueArgument.DELAYED_RETRY_MULTIPLIER;
import static quarry.queue.QueueArgument.DELAYED_RETRY_TYPE;
import static quarry.queue.QueueArgument.DELIVERY_LIMIT;
import static quarry.queue.QueueArgument.DELIVERY_RATE;
import static quarry.queue.QueueArgument.EXPIRES;
import static quarry.queue.QueueArgument.MAX_LENGTH;
import static quarry.queue.QueueArgument.MAX_LENGTH_BYTES;
import static quarry.queue.QueueArgument.MAX_PRIORITY;
import static quarry.queue.QueueArgument.MESSAGE_DEDUPLICATION;
import static quarry.queue.QueueArgument.MESSAGE_TTL;
import static quarry.queue.QueueArgument.OVERFLOW;
import static quarry.queue.QueueArgument.SINGLE_ACTIVE_CONSUMER;

import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import quarry.message.FieldTable;
import quarry.message.FieldValue;
import quarry.message.Message;
import quarry.message.ShortString;
import quarry.message.TimeToLive;

/** A queue's arguments and policies resolved into one value. A limit that is not set is {@link #UNLIMITED}. */
public record QueueSettings(
        QueueType type,
        int maxPriority,
        boolean singleActiveConsumer,
        long messageTtlMillis,
        long expiresMillis,
        LengthLimit length,
        @Nullable DeadLettering deadLettering,
        long deliveryLimit,
        Retry retry,
        long deduplicationMillis,
        long deliveriesPerSecond,
        long consumerTimeoutMillis) {

    public static final long UNLIMITED = Long.MAX_VALUE;

    private static final long DEFAULT_DELIVERY_LIMIT = 20;
    private static final long DEFAULT_RETRY_MILLIS = 1000;
    private static final long DEFAULT_DEDUPLICATION_MILLIS = TimeUnit.MINUTES.toMillis(10);
    private static final long DEFAULT_CONSUMER_TIMEOUT_MILLIS = TimeUnit.MINUTES.toMillis(30);

    public enum Overflow {
        DROP_HEAD,
        REJECT_PUBLISH,
        REJECT_PUBLISH_DLX
    }

    /** Limits the ready messages, by their number and by the bytes of their bodies. */
    public record LengthLimit(long messages, long bytes, Overflow overflow) {
        boolean isExceededBy(long messageCount, long byteCount) {
            return messageCount > messages || byteCount > bytes;
        }
    }

    /** Which dead letters stay in their queue while they route nowhere. */
    public enum Keeping {
        NONE,
        /** Nobody asked for the default delivery limit, so it must not be what discards a message. */
        OVER_DELIVERY_LIMIT,
        ALL
    }

    public record DeadLettering(
            ShortString exchange, @Nullable ShortString routingKey, Keeping keeping) {
        public boolean keepsUnroutable(Departure reason) {
            return keeping == Keeping.ALL
                    || (keeping == Keeping.OVER_DELIVERY_LIMIT && reason == Departure.DELIVERY_LIMIT);
        }
    }

    public enum RetryType {
        DISABLED,
        ALL,
        FAILED,
        RETURNED
    }

    /** A multiplier of zero makes the delay grow linearly. */
    public record Retry(RetryType type, long minMillis, long maxMillis, double multiplier) {
        boolean delays(Outcome outcome) {
            return switch (type) {
                case DISABLED -> false;
                case ALL -> true;
                case FAILED -> outcome == Outcome.FAILED;
                case RETURNED -> outcome == Outcome.RETURNED;
            };
        }

        long delayMillis(int deliveryCount) {
            double growth = multiplier == 0 ? deliveryCount : Math.pow(multiplier, deliveryCount - 1.0);
            return (long) Math.min(minMillis * growth, (double) maxMillis);
        }
    }

    /** Whether a durable queue keeps this message across a restart. Only a classic queue lets the publisher choose. */
    boolean persists(Message message) {
        return message.isPersistent() || type != QueueType.CLASSIC;
    }

    public static QueueSettings defaults(QueueType type) {
        return resolve(type, FieldTable.EMPTY, FieldTable.EMPTY, FieldTable.EMPTY);
    }

    /** All three tables must have been validated. */
    public static QueueSettings resolve(
            QueueType type, FieldTable arguments, FieldTable policy, FieldTable operatorPolicy) {
        Values values = new Values();
        for (QueueArgument argument : QueueArgument.values()) {
            FieldValue value = argument.resolve(arguments, policy, operatorPolicy);
            if (value != null && argument.appliesTo(type)) {
                values.given.put(argument, value);
            }
        }
        DeadLettering deadLettering = deadLettering(values);
        boolean limitedByDefault = type == QueueType.QUORUM && deadLettering != null;
        return new QueueSettings(
                type,
                (int) values.limit(MAX_PRIORITY, 0),
                values.isOn(SINGLE_ACTIVE_CONSUMER),
                values.limit(MESSAGE_TTL, UNLIMITED),
                values.limit(EXPIRES, UNLIMITED),
                new LengthLimit(
                        values.limit(MAX_LENGTH, UNLIMITED),
                        values.limit(MAX_LENGTH_BYTES, UNLIMITED),
                        Overflow.valueOf(values.choice(OVERFLOW, "drop-head"))),
                deadLettering,
                values.limit(DELIVERY_LIMIT, limitedByDefault ? DEFAULT_DELIVERY_LIMIT : UNLIMITED),
                retry(values),
                values.isOn(MESSAGE_DEDUPLICATION) ? values.limit(CACHE_TTL, DEFAULT_DEDUPLICATION_MILLIS) : 0,
                values.limit(DELIVERY_RATE, UNLIMITED),
                values.limit(CONSUMER_TIMEOUT, DEFAULT_CONSUMER_TIMEOUT_MILLIS));
    }

    private static @Nullable DeadLettering deadLettering(Values values) {
        ShortString exchange = values.name(DEAD_LETTER_EXCHANGE);
        if (exchange == null) {
            return null;
        }
        Keeping keeping = values.given.containsKey(DELIVERY_LIMIT) ? Keeping.NONE : Keeping.OVER_DELIVERY_LIMIT;
        if (values.choice(DEAD_LETTER_STRATEGY, "").equals("AT_LEAST_ONCE")) {
            keeping = Keeping.ALL;
        }
        return new DeadLettering(exchange, values.name(DEAD_LETTER_ROUTING_KEY), keeping);
    }

    private static Retry retry(Values values) {
        FieldValue multiplier = values.given.get(DELAYED_RETRY_MULTIPLIER);
        return new Retry(
                RetryType.valueOf(values.choice(DELAYED_RETRY_TYPE, "disabled")),
                values.limit(DELAYED_RETRY_MIN, DEFAULT_RETRY_MILLIS),
                values.limit(DELAYED_RETRY_MAX, TimeToLive.MAX_MILLIS),
                multiplier == null ? 0 : multiplier.asDouble());
    }

    private static final class Values {
        final Map<QueueArgument, FieldValue> given = new EnumMap<>(QueueArgument.class);

        long limit(QueueArgument argument, long absent) {
            FieldValue value = given.get(argument);
            if (value == null) {
                return absent;
            }
            return value.asLong() < 0 ? UNLIMITED : value.asLong();
        }

        boolean isOn(QueueArgument argument) {
            FieldValue value = given.get(argument);
            return value != null && value.asBoolean();
        }

        /** The value spelled like an enum constant. */
        String choice(QueueArgument argument, String absent) {
            FieldValue value = given.get(argument);
            return (value == null ? absent : value.toString())
                    .toUpperCase(Locale.ROOT)
                    .replace('-', '_');
        }

        @Nullable
        ShortString name(QueueArgument argument) {
            FieldValue value = given.get(argument);
            return value == null ? null : value.asShortString();
        }
    }
}
