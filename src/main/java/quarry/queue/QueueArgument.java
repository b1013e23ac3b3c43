package quarry.queue;

import static quarry.queue.ArgumentRule.atLeast;
import static quarry.queue.ArgumentRule.bool;
import static quarry.queue.ArgumentRule.factor;
import static quarry.queue.ArgumentRule.integer;
import static quarry.queue.ArgumentRule.millis;
import static quarry.queue.ArgumentRule.oneOf;

import java.util.Locale;
import org.jspecify.annotations.Nullable;
import quarry.message.FieldTable;
import quarry.message.FieldValue;

/**
 * The arguments that mean something to a queue. {@code MESSAGE_TTL} is the argument {@code x-message-ttl} and the policy
 * key {@code message-ttl}. Any other argument is kept and ignored.
 */
@SuppressWarnings("ImmutableEnumChecker") // Rules have no state.
public enum QueueArgument {
    EXPIRES(Source.LOWEST, millis(1)),
    MESSAGE_TTL(Source.LOWEST, millis(0)),
    DEAD_LETTER_EXCHANGE(Source.FIRST, ArgumentRule.name()),
    DEAD_LETTER_ROUTING_KEY(Source.FIRST, ArgumentRule.name()),
    DEAD_LETTER_STRATEGY(
            Source.FIRST, oneOf("invalid_dlx_strategy", "at-most-once", "at-least-once"), QueueType.QUORUM),
    MAX_LENGTH(Source.LOWEST, atLeast(0)),
    MAX_LENGTH_BYTES(Source.LOWEST, atLeast(0)),
    OVERFLOW(Source.FIRST, oneOf("invalid_overflow", "drop-head", "reject-publish", "reject-publish-dlx")),
    MAX_PRIORITY(Source.ARGUMENT, integer(0, 255), QueueType.CLASSIC),
    SINGLE_ACTIVE_CONSUMER(Source.ARGUMENT, bool()),
    DELIVERY_LIMIT(Source.LOWEST, atLeast(Long.MIN_VALUE), QueueType.QUORUM),
    CONSUMER_TIMEOUT(Source.LOWEST, millis(1)),
    DELAYED_RETRY_TYPE(
            Source.FIRST,
            oneOf("\"expected disabled, all, failed or returned, got '%s'\"", "disabled", "all", "failed", "returned")),
    DELAYED_RETRY_MIN(Source.FIRST, millis(1)),
    DELAYED_RETRY_MAX(Source.FIRST, millis(1)),
    DELAYED_RETRY_MULTIPLIER(Source.FIRST, factor()),
    MESSAGE_DEDUPLICATION(Source.FIRST, bool()),
    CACHE_TTL(Source.FIRST, millis(1)),
    DELIVERY_RATE(Source.LOWEST, atLeast(1)),

    // These steer RabbitMQ's storage and placement. They are checked as it checks them, and change nothing here.
    QUEUE_MODE(Source.FIRST, oneOf("\"unsupported queue mode '%s'\"", "default", "lazy"), QueueType.CLASSIC),
    QUEUE_VERSION(Source.FIRST, integer(1, 2), QueueType.CLASSIC),
    QUEUE_LEADER_LOCATOR(
            Source.FIRST, oneOf("invalid_queue_locator_arg", "client-local", "balanced", "random", "least-leaders")),
    QUEUE_MASTER_LOCATOR(
            Source.FIRST, oneOf("invalid_queue_locator_arg", "client-local", "balanced", "random", "min-masters")),
    QUORUM_INITIAL_GROUP_SIZE(Source.ARGUMENT, atLeast(1), QueueType.QUORUM),
    MAX_IN_MEMORY_LENGTH(Source.FIRST, atLeast(0), QueueType.QUORUM),
    MAX_IN_MEMORY_BYTES(Source.FIRST, atLeast(0), QueueType.QUORUM);

    /** Which value counts when several places give one. */
    private enum Source {
        /** Policies have no say. */
        ARGUMENT,
        /** The operator policy's, else the argument, else the policy's. */
        FIRST,
        /** The strictest limit. A negative one means no limit. */
        LOWEST
    }

    private final String policyKey = name().toLowerCase(Locale.ROOT).replace('_', '-');
    private final String argumentName = "x-" + policyKey;
    private final Source source;
    private final ArgumentRule rule;
    private final @Nullable QueueType onlyFor;

    QueueArgument(Source source, ArgumentRule rule) {
        this(source, rule, null);
    }

    QueueArgument(Source source, ArgumentRule rule, @Nullable QueueType onlyFor) {
        this.source = source;
        this.rule = rule;
        this.onlyFor = onlyFor;
    }

    public String argumentName() {
        return argumentName;
    }

    /** The key that sets this in a policy, or null if only a declaration can. */
    public @Nullable String policyKey() {
        return source == Source.ARGUMENT ? null : policyKey;
    }

    public ArgumentRule rule() {
        return rule;
    }

    public boolean appliesTo(QueueType type) {
        return onlyFor == null || onlyFor == type;
    }

    public @Nullable FieldValue resolve(FieldTable arguments, FieldTable policy, FieldTable operatorPolicy) {
        FieldValue argument = arguments.get(argumentName);
        if (source == Source.ARGUMENT) {
            return argument;
        }
        return choose(choose(operatorPolicy.get(policyKey), argument), policy.get(policyKey));
    }

    private @Nullable FieldValue choose(@Nullable FieldValue first, @Nullable FieldValue second) {
        if (first == null || second == null) {
            return first == null ? second : first;
        }
        return source == Source.LOWEST && Long.compareUnsigned(second.asLong(), first.asLong()) < 0 ? second : first;
    }
}
