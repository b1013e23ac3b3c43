package quarry.topology;

import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import quarry.message.FieldTable;
import quarry.message.FieldValue;
import quarry.queue.QueueArgument;
import quarry.queue.QueueSettings;

/** One vhost's policies, and what they make of a declaration. */
public final class Policies {
    private static final Comparator<Policy> STRONGEST_FIRST =
            Comparator.comparingLong(Policy::priority).reversed().thenComparing(Policy::name);

    /** The strongest policy of each kind that matches a queue. */
    public record Applied(@Nullable Policy user, @Nullable Policy operator) {
        static final Applied NONE = new Applied(null, null);

        /** Both policies as one. Of two limits the lower counts, and otherwise the operator's value. */
        public FieldTable effectiveDefinition() {
            FieldTable merged =
                    definitionOf(user).withAll(definitionOf(operator).entries());
            for (QueueArgument argument :
                    user == null || operator == null ? List.<QueueArgument>of() : List.of(QueueArgument.values())) {
                String key = argument.policyKey();
                FieldValue value = argument.resolve(FieldTable.EMPTY, definitionOf(user), definitionOf(operator));
                merged = key == null || value == null ? merged : merged.with(key, value);
            }
            return merged;
        }

        QueueSettings settingsFor(QueueDefinition queue) {
            return QueueSettings.resolve(queue.type(), queue.arguments(), definitionOf(user), definitionOf(operator));
        }

        private static FieldTable definitionOf(@Nullable Policy policy) {
            return policy == null ? FieldTable.EMPTY : policy.definition();
        }
    }

    /** Strongest first. */
    private volatile List<Policy> policies = List.of();

    Policies() {}

    public List<Policy> all() {
        return policies;
    }

    public @Nullable Policy find(Policy.Kind kind, String name) {
        return policies.stream()
                .filter(policy -> policy.kind() == kind && policy.name().equals(name))
                .findAny()
                .orElse(null);
    }

    void put(Policy policy) {
        policies = Stream.concat(without(policy.kind(), policy.name()), Stream.of(policy))
                .sorted(STRONGEST_FIRST)
                .toList();
    }

    void remove(Policy.Kind kind, String name) {
        policies = without(kind, name).toList();
    }

    private Stream<Policy> without(Policy.Kind kind, String name) {
        return policies.stream()
                .filter(policy -> policy.kind() != kind || !policy.name().equals(name));
    }

    Applied forQueue(QueueDefinition queue) {
        if (policies.isEmpty() || queue.ownership() == QueueDefinition.Ownership.REPLIES) {
            return Applied.NONE;
        }
        Predicate<Policy.Scope> inScope = scope -> scope.covers(queue.type());
        return new Applied(
                strongest(Policy.Kind.USER, queue.name(), inScope),
                strongest(Policy.Kind.OPERATOR, queue.name(), inScope));
    }

    void applyTo(Exchange<?> exchange) {
        Policy policy = exchange.name().isEmpty()
                ? null
                : strongest(Policy.Kind.USER, exchange.name(), Policy.Scope::coversExchanges);
        FieldValue name = exchange.definition().arguments().get(Exchange.ALTERNATE_ARGUMENT);
        if (name == null && policy != null) {
            name = policy.definition().get(Exchange.ALTERNATE_ARGUMENT);
        }
        exchange.policy = policy;
        exchange.alternate = name == null ? null : name.asShortString();
    }

    private @Nullable Policy strongest(Policy.Kind kind, String name, Predicate<Policy.Scope> inScope) {
        return policies.stream()
                .filter(policy -> policy.kind() == kind
                        && inScope.test(policy.scope())
                        && policy.pattern().matches(name))
                .findFirst()
                .orElse(null);
    }
}
