package quarry.routing;

import java.util.function.Consumer;
import quarry.message.BrokerException;
import quarry.message.FieldTable;
import quarry.message.Message;
import quarry.message.ShortString;
import quarry.plugin.Router;

/** Stands in where a plugin is missing or made no router. It refuses messages, which would otherwise pass as unroutable. */
record MissingRouter<D>(String reason) implements Router<D> {
    @Override
    public Route bind(ShortString key, FieldTable arguments, D destination) {
        return () -> {};
    }

    @Override
    public void route(ShortString key, Message message, Consumer<D> matches) {
        throw BrokerException.preconditionFailed(reason);
    }
}
