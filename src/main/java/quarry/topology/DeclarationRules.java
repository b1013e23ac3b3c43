package quarry.topology;

import static java.nio.charset.StandardCharsets.UTF_8;
import static quarry.message.BrokerException.preconditionFailed;

import java.util.List;
import org.jspecify.annotations.Nullable;
import quarry.message.BrokerException;
import quarry.message.FieldTable;
import quarry.message.FieldType;
import quarry.message.FieldValue;
import quarry.message.ReplyCode;
import quarry.message.ShortString;
import quarry.queue.ArgumentRule;
import quarry.queue.QueueArgument;
import quarry.queue.QueueType;
import quarry.routing.ExchangeTypes;
import quarry.topology.ExchangeDefinition.Visibility;
import quarry.topology.QueueDefinition.Ownership;

/** Which declarations are valid, and which are the same as an earlier one. The order and the texts are RabbitMQ's. */
public final class DeclarationRules {
    static final String RESERVED_PREFIX = "amq.";

    private static final ArgumentRule QUEUE_TYPES =
            ArgumentRule.oneOf("\"unsupported queue type '%s'\"", "classic", "quorum");

    private static final List<String> STREAM_ARGUMENTS =
            List.of("x-max-age", "x-stream-max-segment-size-bytes", "x-stream-filter-size-bytes", "x-stream-offset");

    private static final List<String> EXCHANGE_ARGUMENTS =
            List.of(Exchange.ALTERNATE_ARGUMENT, ExchangeTypes.DELAYED_TYPE_ARGUMENT, "hash-header", "hash-property");

    private DeclarationRules() {}

    static void checkName(String kind, String name) {
        if (name.isEmpty() || name.getBytes(UTF_8).length > ShortString.MAX_BYTES) {
            throw preconditionFailed("a %s's name must have 1 to %d bytes".formatted(kind, ShortString.MAX_BYTES));
        }
    }

    static void checkNotReserved(String kind, String name) {
        if (name.startsWith(RESERVED_PREFIX)) {
            throw new BrokerException(
                    ReplyCode.ACCESS_REFUSED, kind + " name '" + name + "' contains reserved prefix 'amq.*'");
        }
    }

    static void checkNotDefault(String exchange) {
        if (exchange.isEmpty()) {
            throw new BrokerException(ReplyCode.ACCESS_REFUSED, "operation not permitted on the default exchange");
        }
    }

    static void checkExchange(ExchangeDefinition definition, String subject) {
        checkIsString(definition.arguments(), Exchange.ALTERNATE_ARGUMENT, subject);
        checkArgument(definition.arguments(), Exchange.ALTERNATE_ARGUMENT, ArgumentRule.name(), subject);
    }

    static void checkQueue(QueueDefinition definition, String subject) {
        FieldTable arguments = definition.arguments();
        QueueType type = definition.type();
        checkArgument(arguments, QueueDefinition.TYPE_ARGUMENT, QUEUE_TYPES, subject);
        checkIsString(arguments, QueueArgument.DEAD_LETTER_EXCHANGE.argumentName(), subject);
        for (QueueArgument argument : QueueArgument.values()) {
            checkArgument(arguments, argument.argumentName(), argument.rule(), subject);
            if (!argument.appliesTo(type)) {
                checkAbsent(arguments, argument.argumentName(), subject, type);
            }
        }
        STREAM_ARGUMENTS.forEach(name -> checkAbsent(arguments, name, subject, type));
        String deadLetterKey = QueueArgument.DEAD_LETTER_ROUTING_KEY.argumentName();
        if (arguments.get(deadLetterKey) != null
                && arguments.get(QueueArgument.DEAD_LETTER_EXCHANGE.argumentName()) == null) {
            throw invalidArgument(deadLetterKey, subject + ": routing_key_but_no_dlx_defined");
        }
        if (type == QueueType.QUORUM) {
            checkProperty(definition.lifetime() == Lifetime.UNTIL_DELETED, "auto-delete", subject);
            checkProperty(definition.ownership() == Ownership.SHARED, "exclusive-owner", subject);
            checkProperty(definition.durability() == Durability.DURABLE, "non-durable", subject);
        }
    }

    /** Checks a consumer's arguments and returns its priority. */
    public static int consumerPriority(FieldTable arguments, DeclaredQueue<?> queue) {
        checkAbsent(
                arguments,
                "x-stream-offset",
                queue.toString(),
                queue.definition().type());
        checkArgument(arguments, "x-priority", ArgumentRule.atLeast(Long.MIN_VALUE), queue.toString());
        FieldValue priority = arguments.get("x-priority");
        return priority == null ? 0 : (int) Math.max(Integer.MIN_VALUE, Math.min(priority.asLong(), Integer.MAX_VALUE));
    }

    private static void checkArgument(FieldTable arguments, String name, ArgumentRule rule, String subject) {
        FieldValue value = arguments.get(name);
        String fault = value == null ? null : rule.faultIn(value);
        if (fault != null) {
            throw invalidArgument(name, subject + ": " + fault);
        }
    }

    private static void checkIsString(FieldTable arguments, String name, String subject) {
        FieldValue value = arguments.get(name);
        if (value != null && value.type() != FieldType.LONGSTR) {
            throw preconditionFailed("invalid type '%s' for arg '%s' in %s".formatted(value.type(), name, subject));
        }
    }

    private static void checkAbsent(FieldTable arguments, String name, String subject, QueueType type) {
        if (arguments.get(name) != null) {
            throw invalidArgument(name, subject + " of queue type rabbit_" + type + "_queue");
        }
    }

    private static void checkProperty(boolean valid, String property, String subject) {
        if (!valid) {
            throw preconditionFailed("invalid property '" + property + "' for " + subject);
        }
    }

    private static BrokerException invalidArgument(String name, String rest) {
        return preconditionFailed("invalid arg '" + name + "' for " + rest);
    }

    static void checkEquivalent(ExchangeDefinition received, Exchange<?> exchange) {
        ExchangeDefinition current = exchange.definition();
        checkSame("type", received.type(), current.type(), exchange);
        checkSameFlag("durable", Durability.DURABLE, received.durability(), current.durability(), exchange);
        checkSameFlag("auto_delete", Lifetime.AUTO_DELETE, received.lifetime(), current.lifetime(), exchange);
        checkSameFlag("internal", Visibility.INTERNAL, received.visibility(), current.visibility(), exchange);
        EXCHANGE_ARGUMENTS.forEach(name -> checkSameArgument(
                name, received.arguments().get(name), current.arguments().get(name), exchange));
    }

    static void checkEquivalent(QueueDefinition received, DeclaredQueue<?> queue) {
        QueueDefinition current = queue.definition();
        if (current.ownership() == Ownership.SHARED) {
            checkSameFlag("durable", Durability.DURABLE, received.durability(), current.durability(), queue);
        }
        checkSameFlag("auto_delete", Lifetime.AUTO_DELETE, received.lifetime(), current.lifetime(), queue);
        checkArgument(received.arguments(), QueueDefinition.TYPE_ARGUMENT, QUEUE_TYPES, queue.toString());
        checkSame(QueueDefinition.TYPE_ARGUMENT, received.type(), current.type(), queue);
        for (QueueArgument argument : QueueArgument.values()) {
            String name = argument.argumentName();
            if (argument.appliesTo(current.type()) && argument != QueueArgument.CONSUMER_TIMEOUT) {
                checkSameArgument(
                        name,
                        received.arguments().get(name),
                        current.arguments().get(name),
                        queue);
            }
        }
    }

    private static <E extends Enum<E>> void checkSameFlag(String name, E on, E received, E current, Object subject) {
        checkSame(name, received == on, current == on, subject);
    }

    private static void checkSame(String name, Object received, Object current, Object subject) {
        if (!received.equals(current)) {
            throw inequivalent(name, subject, "'" + received + "'", "'" + current + "'");
        }
    }

    private static void checkSameArgument(
            String name, @Nullable FieldValue received, @Nullable FieldValue current, Object subject) {
        if (received == null ? current == null : current != null && received.isEquivalentTo(current)) {
            return;
        }
        boolean sameKind = received != null
                && current != null
                && (received.type() == current.type()
                        || (received.type().isInteger() && current.type().isInteger()));
        throw sameKind
                ? inequivalent(name, subject, "'" + received + "'", "'" + current + "'")
                : inequivalent(name, subject, withType(received), withType(current));
    }

    private static String withType(@Nullable FieldValue value) {
        return value == null ? "none" : "the value '" + value + "' of type '" + value.type() + "'";
    }

    private static BrokerException inequivalent(String name, Object subject, String received, String current) {
        return preconditionFailed("inequivalent arg '%s' for %s: received %s but current is %s"
                .formatted(name, subject, received, current));
    }
}
