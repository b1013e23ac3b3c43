package quarry.topology;

import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import quarry.message.BrokerException;
import quarry.message.FieldTable;
import quarry.message.FieldValue;
import quarry.routing.ConsistentHashRouter;
import quarry.routing.DirectRouter;
import quarry.routing.FanoutRouter;
import quarry.routing.HeadersRouter;
import quarry.routing.Router;
import quarry.routing.TopicRouter;

/** The kinds of exchange. */
public enum ExchangeType {
    DIRECT("direct"),
    FANOUT("fanout"),
    TOPIC("topic"),
    HEADERS("headers"),
    CONSISTENT_HASH("x-consistent-hash"),
    /** Routes as the type that its {@code x-delayed-type} argument names, once a message is due. */
    DELAYED("x-delayed-message");

    static final String DELAYED_TYPE_ARGUMENT = "x-delayed-type";

    private final String wireName;

    ExchangeType(String wireName) {
        this.wireName = wireName;
    }

    public static ExchangeType named(String name) {
        return find(name).orElseThrow(() -> BrokerException.preconditionFailed("unknown exchange type '" + name + "'"));
    }

    private static Optional<ExchangeType> find(String name) {
        return Arrays.stream(values())
                .filter(type -> type.wireName.equals(name))
                .findFirst();
    }

    <D> Router<D> newRouter(FieldTable arguments) {
        return switch (this) {
            case DIRECT -> new DirectRouter<>();
            case FANOUT -> new FanoutRouter<>();
            case TOPIC -> new TopicRouter<>();
            case HEADERS -> new HeadersRouter<>();
            case CONSISTENT_HASH -> new ConsistentHashRouter<>(arguments);
            case DELAYED -> delayedType(arguments.get(DELAYED_TYPE_ARGUMENT)).newRouter(arguments);
        };
    }

    private static ExchangeType delayedType(@Nullable FieldValue name) {
        return find(String.valueOf(name))
                .filter(type -> type != DELAYED)
                .orElseThrow(() -> BrokerException.preconditionFailed(
                        "Invalid argument, 'x-delayed-type' must be an existing exchange type"));
    }

    @Override
    public String toString() {
        return wireName;
    }
}
