package quarry.queue;

import java.util.List;
import org.jspecify.annotations.Nullable;
import quarry.message.FieldType;
import quarry.message.FieldValue;
import quarry.message.ShortString;
import quarry.message.TimeToLive;

/** What makes a value valid for an argument. The words for a fault are RabbitMQ's. */
public interface ArgumentRule {
    /** Why the value is invalid, or null if it is fine. */
    @Nullable
    String faultIn(FieldValue value);

    static ArgumentRule integer(long min, long max) {
        return value -> {
            if (!value.type().isInteger()) {
                return "\"expected integer, got " + value.type() + "\"";
            }
            long number = value.asLong();
            if (number < min) {
                return (number == 0 ? "{value_zero," : "{value_negative,") + number + "}";
            }
            if (number > max) {
                return (max == TimeToLive.MAX_MILLIS ? "{value_too_large," : "{max_value_exceeded,") + number + "}";
            }
            return null;
        };
    }

    static ArgumentRule atLeast(long min) {
        return integer(min, Long.MAX_VALUE);
    }

    static ArgumentRule millis(long min) {
        return integer(min, TimeToLive.MAX_MILLIS);
    }

    static ArgumentRule factor() {
        return value -> {
            if (!value.type().isNumber()) {
                return unacceptableType(value);
            }
            return value.asDouble() >= 1 ? null : "\"expected a number of at least 1, got " + value + "\"";
        };
    }

    static ArgumentRule bool() {
        return value -> value.type() == FieldType.BOOL ? null : unacceptableType(value);
    }

    /** An exchange's name or a routing key. */
    static ArgumentRule name() {
        return value -> {
            if (value.type() != FieldType.LONGSTR) {
                return unacceptableType(value);
            }
            return value.asBytes().length <= ShortString.MAX_BYTES ? null : "\"longer than 255 bytes\"";
        };
    }

    /** A {@code %s} in {@code fault} stands for the value. */
    static ArgumentRule oneOf(String fault, String... choices) {
        return value -> {
            if (value.type() != FieldType.LONGSTR) {
                return unacceptableType(value);
            }
            return List.of(choices).contains(value.toString()) ? null : fault.replace("%s", value.toString());
        };
    }

    private static String unacceptableType(FieldValue value) {
        return "{unacceptable_type," + value.type() + "}";
    }
}
