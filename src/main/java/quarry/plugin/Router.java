package quarry.plugin;

import java.util.function.Consumer;
import quarry.message.FieldTable;
import quarry.message.Message;
import quarry.message.ShortString;

/**
 * The bindings of one exchange, matched as its type prescribes. One thread at a time binds and removes, while any number
 * route. The broker stores the bindings, and gives them to a new router at each start.
 *
 * @param <D> what a binding leads to. Its {@code toString} is the same on every node and after a restart
 */
public interface Router<D> {
    /** A binding's place in a router. */
    interface Route {
        void remove();
    }

    /** Adds a binding, or throws if its key or arguments make no sense. Other bindings must have no part in that. */
    Route bind(ShortString key, FieldTable arguments, D destination);

    /** Passes on the destination of each binding that matches, so one destination may come more than once. */
    void route(ShortString key, Message message, Consumer<D> matches);

    /** Whether the key has no part in the result, so that routing by one key stands for all. */
    default boolean ignoresKey() {
        return false;
    }

    /** Whether nothing but the key has a part in the result, so that it may be reused for the next message. */
    default boolean routesByKey() {
        return false;
    }
}
