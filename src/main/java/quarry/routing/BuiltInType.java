package quarry.routing;

import java.util.List;
import quarry.message.FieldTable;
import quarry.plugin.ExchangeType;
import quarry.plugin.Router;

/** The exchange types that need no plugin. */
record BuiltInType(String name) implements ExchangeType {
    static final List<ExchangeType> ALL = List.of(
            new BuiltInType(ExchangeTypes.DIRECT),
            new BuiltInType(ExchangeTypes.FANOUT),
            new BuiltInType(ExchangeTypes.TOPIC),
            new BuiltInType(ExchangeTypes.HEADERS),
            new BuiltInType("x-consistent-hash"));

    @Override
    public <D> Router<D> newRouter(FieldTable arguments) {
        return switch (name) {
            case ExchangeTypes.DIRECT -> new DirectRouter<>();
            case ExchangeTypes.FANOUT -> new FanoutRouter<>();
            case ExchangeTypes.TOPIC -> new TopicRouter<>();
            case ExchangeTypes.HEADERS -> new HeadersRouter<>();
            default -> new ConsistentHashRouter<>(arguments);
        };
    }
}
