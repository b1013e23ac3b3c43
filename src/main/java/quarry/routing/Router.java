package quarry.routing;

import java.util.function.Consumer;
import quarry.message.FieldTable;
import quarry.message.Message;
import quarry.message.ShortString;

/** The bindings of one exchange, matched as its type prescribes. {@code D} is whatever a binding leads to. */
public interface Router<D> {
    /** A binding's place in a router. */
    interface Route {
        void remove();
    }

    /** Adds a binding, or throws a {@code BrokerException} if its key or arguments make no sense for this type. */
    Route bind(ShortString key, FieldTable arguments, D destination);

    /** Passes on the destination of each binding that matches, so one destination may come more than once. */
    void route(ShortString key, Message message, Consumer<D> matches);

    /** Whether the key has no part in the result, so that routing by one key stands for all. */
    default boolean ignoresKey() {
        return false;
    }

    /** Whether the key alone decides, so that a result may be reused for the next message with that key. */
    default boolean routesByKey() {
        return true;
    }
}
