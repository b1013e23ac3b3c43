package quarry.topology;

import java.util.Arrays;
import java.util.Optional;
import quarry.message.BrokerException;
import quarry.message.FieldTable;
import quarry.queue.ArgumentRule;
import quarry.queue.QueueArgument;
import quarry.queue.QueueType;

/** Settings for the queues or exchanges whose names match. Of each kind, only the highest priority applies to a name. */
public record Policy(Kind kind, String name, NamePattern pattern, Scope scope, long priority, FieldTable definition) {

    /** What RabbitMQ 3 used for mirroring. Every durable queue is as safe here, so these are accepted and ignored. */
    private static final String MIRRORING_PREFIX = "ha-";

    /** Likewise: the cluster decides how many replicas there are. */
    private static final String GROUP_SIZE_KEY = "target-group-size";

    public enum Kind {
        USER,
        /** Set by an operator, to put limits on what users ask for. */
        OPERATOR
    }

    public enum Scope {
        ALL,
        EXCHANGES,
        QUEUES,
        CLASSIC_QUEUES,
        QUORUM_QUEUES;

        boolean coversExchanges() {
            return this == ALL || this == EXCHANGES;
        }

        boolean covers(QueueType type) {
            return this == ALL || this == QUEUES || this == (type == QueueType.QUORUM ? QUORUM_QUEUES : CLASSIC_QUEUES);
        }
    }

    public Policy {
        DeclarationRules.checkName("policy", name);
        for (FieldTable.Entry entry : definition.entries()) {
            String key = entry.name().toString();
            if (key.startsWith(MIRRORING_PREFIX) || key.equals(GROUP_SIZE_KEY)) {
                continue;
            }
            String fault = ruleFor(key)
                    .orElseThrow(() -> BrokerException.preconditionFailed(
                            "'%s' in policy '%s' is not a policy key".formatted(key, name)))
                    .faultIn(entry.value());
            if (fault != null) {
                throw BrokerException.preconditionFailed("invalid '%s' in policy '%s': %s".formatted(key, name, fault));
            }
        }
    }

    private static Optional<ArgumentRule> ruleFor(String key) {
        if (key.equals(Exchange.ALTERNATE_ARGUMENT)) {
            return Optional.of(ArgumentRule.name());
        }
        return Arrays.stream(QueueArgument.values())
                .filter(argument -> key.equals(argument.policyKey()))
                .map(QueueArgument::rule)
                .findFirst();
    }
}
