package quarry.routing;

import java.util.function.Consumer;
import quarry.message.FieldTable;
import quarry.message.Message;
import quarry.message.ShortString;
import quarry.plugin.Router;

/** Matches the bindings whose key is the message's. */
public final class DirectRouter<D> implements Router<D> {
    private final RouteIndex<ShortString, D> byKey = new RouteIndex<>();

    @Override
    public Route bind(ShortString key, FieldTable arguments, D destination) {
        return byKey.add(key, destination);
    }

    @Override
    public void route(ShortString key, Message message, Consumer<D> matches) {
        byKey.forEach(key, matches);
    }

    @Override
    public boolean routesByKey() {
        return true;
    }
}
