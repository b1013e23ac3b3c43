package quarry.topology;

import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import quarry.message.ShortString;
import quarry.plugin.Router;
import quarry.routing.ExchangeTypes;
import quarry.routing.TopicRouter;

/** An exchange that exists. */
public final class Exchange<Q> extends Destination<Q> {
    public static final String TRACE = "amq.rabbitmq.trace";

    /** Only the default vhost has it. */
    public static final String EVENTS = "amq.rabbitmq.event";

    public static final String ALTERNATE_ARGUMENT = "alternate-exchange";

    final Router<Destination<Q>> router;
    final Map<BindingDefinition, Bindings.Binding<Q>> outbound = new ConcurrentHashMap<>(0);

    /** Holds a delayed exchange's messages. It is set before any other thread sees the exchange. */
    @Nullable
    DeclaredQueue<Q> delayQueue;

    volatile @Nullable ShortString alternate;
    volatile @Nullable Policy policy;

    private final ExchangeDefinition definition;

    Exchange(String vhost, ExchangeDefinition definition, Router<Destination<Q>> router, boolean isStored) {
        super("exchange", definition.name(), vhost, isStored);
        this.definition = definition;
        this.router = router;
    }

    public ExchangeDefinition definition() {
        return definition;
    }

    /** Whether every vhost has it, without anyone declaring it. */
    public boolean isBuiltIn() {
        return name().isEmpty() || name().startsWith(DeclarationRules.RESERVED_PREFIX);
    }

    public Collection<BindingDefinition> bindingsFrom() {
        return Collections.unmodifiableSet(outbound.keySet());
    }

    public boolean routesByTopic() {
        return router instanceof TopicRouter;
    }

    /** Why this node refuses every message that reaches the exchange, if it does. */
    public Optional<String> fault() {
        return ExchangeTypes.faultOf(router);
    }

    public boolean hasBindings() {
        return !outbound.isEmpty();
    }

    /** Where messages that match no binding go, by its argument or its policy. */
    public @Nullable ShortString alternate() {
        return alternate;
    }

    public @Nullable Policy policy() {
        return policy;
    }

    public @Nullable DeclaredQueue<Q> delayQueue() {
        return delayQueue;
    }
}
