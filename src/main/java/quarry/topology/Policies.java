package quarry.topology;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import quarry.message.FieldTable;
import quarry.message.FieldValue;
import quarry.message.ShortString;
import quarry.queue.QueueSettings;
import quarry.queue.QueueType;

/** One vhost's policies, and what they make of a declaration. */
final class Policies {
    private static final Comparator<Policy> STRONGEST_FIRST =
            Comparator.comparingLong(Policy::priority).reversed().thenComparing(Policy::name);

    private final List<Policy> policies = new ArrayList<>();

    void put(Policy policy) {
        remove(policy.kind(), policy.name());
        policies.add(policy);
        policies.sort(STRONGEST_FIRST);
    }

    void remove(Policy.Kind kind, String name) {
        policies.removeIf(policy -> policy.kind() == kind && policy.name().equals(name));
    }

    QueueSettings settingsFor(QueueDefinition queue) {
        QueueType type = queue.type();
        if (queue.ownership() == QueueDefinition.Ownership.REPLIES) {
            return QueueSettings.defaults(type);
        }
        return QueueSettings.resolve(
                type,
                queue.arguments(),
                strongest(Policy.Kind.USER, queue.name(), scope -> scope.covers(type)),
                strongest(Policy.Kind.OPERATOR, queue.name(), scope -> scope.covers(type)));
    }

    @Nullable
    ShortString alternateFor(ExchangeDefinition exchange) {
        FieldValue name = exchange.arguments().get(Exchange.ALTERNATE_ARGUMENT);
        if (name == null && !exchange.name().isEmpty()) {
            name = strongest(Policy.Kind.USER, exchange.name(), Policy.Scope::coversExchanges)
                    .get(Exchange.ALTERNATE_ARGUMENT);
        }
        return name == null ? null : name.asShortString();
    }

    private FieldTable strongest(Policy.Kind kind, String name, Predicate<Policy.Scope> inScope) {
        return policies.stream()
                .filter(policy -> policy.kind() == kind
                        && inScope.test(policy.scope())
                        && policy.pattern().matches(name))
                .map(Policy::definition)
                .findFirst()
                .orElse(FieldTable.EMPTY);
    }
}
