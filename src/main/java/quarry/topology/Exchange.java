package quarry.topology;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import quarry.message.ShortString;
import quarry.routing.Router;

/** An exchange that exists. */
public final class Exchange<Q> extends Destination<Q> {
    static final String ALTERNATE_ARGUMENT = "alternate-exchange";

    final Router<Destination<Q>> router;

    /** For the changing thread only. */
    final Map<BindingDefinition, Bindings.Binding<Q>> outbound = new HashMap<>(0);

    /** Holds a delayed exchange's messages. It is set before any other thread sees the exchange. */
    @Nullable
    DeclaredQueue<Q> delayQueue;

    volatile @Nullable ShortString alternate;

    private final ExchangeDefinition definition;

    Exchange(String vhost, ExchangeDefinition definition, Router<Destination<Q>> router) {
        super(describe("exchange", definition.name(), vhost));
        this.definition = definition;
        this.router = router;
    }

    public ExchangeDefinition definition() {
        return definition;
    }

    @Override
    boolean survivesRestart() {
        return definition.durability() == Durability.DURABLE;
    }
}
