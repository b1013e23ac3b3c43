package quarry.routing;

import java.util.function.Consumer;
import quarry.message.FieldTable;
import quarry.message.Message;
import quarry.message.ShortString;
import quarry.plugin.Router;

/** Matches every binding. */
public final class FanoutRouter<D> implements Router<D> {
    private final RouteList<D> all = new RouteList<>();

    @Override
    public Route bind(ShortString key, FieldTable arguments, D destination) {
        return all.add(destination);
    }

    @Override
    public boolean ignoresKey() {
        return true;
    }

    @Override
    public void route(ShortString key, Message message, Consumer<D> matches) {
        all.forEach(matches);
    }

    @Override
    public boolean routesByKey() {
        return true;
    }
}
