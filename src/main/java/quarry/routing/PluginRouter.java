package quarry.routing;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import quarry.message.BrokerException;
import quarry.message.FieldTable;
import quarry.message.Message;
import quarry.message.ShortString;
import quarry.plugin.ExchangeType;
import quarry.plugin.Router;
import quarry.plugin.host.Plugin;

/**
 * A plugin's router. Binding and removing never throw, because the definitions must come out the same on every node and
 * at every start. A router that is out of step with them refuses to route instead.
 */
final class PluginRouter<D> implements Router<D> {
    static final String BIND = "add a binding";

    private final Plugin<ExchangeType> plugin;
    private final Router<D> router;
    private final boolean ignoresKey;
    private final boolean routesByKey;
    private final AtomicInteger bindingsOutOfStep = new AtomicInteger();

    PluginRouter(Plugin<ExchangeType> plugin, Router<D> router) {
        this.plugin = plugin;
        this.router = router;
        this.ignoresKey = router.ignoresKey();
        this.routesByKey = router.routesByKey();
    }

    @Override
    public Route bind(ShortString key, FieldTable arguments, D destination) {
        try {
            Route route = plugin.call(BIND, type -> router.bind(key, arguments, destination));
            return () -> remove(route);
        } catch (BrokerException logged) {
            bindingsOutOfStep.incrementAndGet();
            return bindingsOutOfStep::decrementAndGet;
        }
    }

    private void remove(Route route) {
        try {
            plugin.call("remove a binding", type -> {
                route.remove();
                return route;
            });
        } catch (BrokerException logged) {
            bindingsOutOfStep.incrementAndGet();
        }
    }

    boolean isOutOfStep() {
        return bindingsOutOfStep.get() > 0;
    }

    @Override
    public void route(ShortString key, Message message, Consumer<D> matches) {
        plugin.call("route a message", type -> {
            if (isOutOfStep()) {
                throw BrokerException.preconditionFailed(plugin + " does not have the exchange's bindings");
            }
            router.route(key, message, match -> matches.accept(Objects.requireNonNull(match, "a null destination")));
            return router;
        });
    }

    @Override
    public boolean ignoresKey() {
        return ignoresKey;
    }

    @Override
    public boolean routesByKey() {
        return routesByKey;
    }
}
