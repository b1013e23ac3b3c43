package quarry.mqtt;

import io.vertx.core.Future;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import quarry.message.ShortString;
import quarry.topology.BindingDefinition;

/** A queue that a client consumes, and its subscriptions there. */
final class Feed {
    record Bound(Subscription subscription, BindingDefinition binding) {}

    final String queue;
    final ShortString tag;
    final int qos;

    /** Completes when the queue exists. */
    final Future<?> declared;

    private final String clientId;
    private final Map<ShortString, Bound> byPattern = new HashMap<>(2);
    private @Nullable Audience audience;

    Feed(String clientId, String queue, ShortString tag, int qos, Future<?> declared) {
        this.clientId = clientId;
        this.queue = queue;
        this.tag = tag;
        this.qos = qos;
        this.declared = declared;
    }

    @Nullable
    Bound find(ShortString pattern) {
        return byPattern.get(pattern);
    }

    /** Null removes what is there. */
    void put(ShortString pattern, @Nullable Bound bound) {
        byPattern.compute(pattern, (same, old) -> bound);
        audience = null;
    }

    Audience audience() {
        if (audience == null) {
            List<Subscription> all =
                    byPattern.values().stream().map(Bound::subscription).toList();
            audience = new Audience(clientId, qos, all);
        }
        return audience;
    }
}
