package quarry.routing;

import static quarry.message.BrokerException.preconditionFailed;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import quarry.message.BrokerException;
import quarry.message.FieldTable;
import quarry.message.ShortString;
import quarry.plugin.ExchangeType;
import quarry.plugin.Router;
import quarry.plugin.host.Plugin;

/**
 * The exchange types that one node knows. Nodes and starts may differ in their plugins, so a plugin has its say in the
 * {@code check} methods, on the client's node, and none when a change is applied. For any thread.
 */
public final class ExchangeTypes {
    public static final String DIRECT = "direct";
    public static final String FANOUT = "fanout";
    public static final String TOPIC = "topic";
    public static final String HEADERS = "headers";

    /** Routes as the type that its {@link #DELAYED_TYPE_ARGUMENT} names, once a message is due. */
    public static final String DELAYED = "x-delayed-message";

    public static final String DELAYED_TYPE_ARGUMENT = "x-delayed-type";

    public static final ExchangeTypes BUILT_IN = new ExchangeTypes(List.of());

    private final Map<String, ExchangeType> builtIn = new LinkedHashMap<>();
    private final Map<String, Plugin<ExchangeType>> plugins = new HashMap<>();

    /** Throws a {@code BrokerException} if a plugin's name for its type cannot be had. */
    public ExchangeTypes(List<Plugin<ExchangeType>> added) {
        BuiltInType.ALL.forEach(type -> builtIn.put(type.name(), type));
        for (Plugin<ExchangeType> plugin : added) {
            String name = plugin.call("name its exchange type", ExchangeType::name);
            if (has(name)) {
                throw preconditionFailed(plugin + " brings the exchange type '" + name + "', which exists already");
            }
            plugins.put(name, plugin);
        }
    }

    public List<String> names() {
        return Stream.of(
                        builtIn.keySet().stream(),
                        Stream.of(DELAYED),
                        plugins.keySet().stream().sorted())
                .flatMap(names -> names)
                .toList();
    }

    private boolean has(String type) {
        return type.equals(DELAYED) || builtIn.containsKey(type) || plugins.containsKey(type);
    }

    public void checkKnown(String type) {
        if (!has(type)) {
            throw preconditionFailed("unknown exchange type '" + type + "'");
        }
    }

    public void checkExchange(String type, FieldTable arguments) {
        checkKnown(type);
        String routing = routingType(type, arguments);
        if (!has(routing) || routing.equals(DELAYED)) {
            throw preconditionFailed("Invalid argument, 'x-delayed-type' must be an existing exchange type");
        }
        if (!builtIn.containsKey(routing)) {
            pluginRouter(routing, arguments);
        }
    }

    public void checkBinding(String type, FieldTable exchangeArguments, ShortString key, FieldTable arguments) {
        String routing = routingType(type, exchangeArguments);
        if (!builtIn.containsKey(routing)) {
            plugin(routing)
                    .call(
                            PluginRouter.BIND,
                            one -> one.newRouter(exchangeArguments).bind(key, arguments, "a trial"));
        }
    }

    /** Only a built-in type throws, as it does on every node. */
    public <D> Router<D> newRouter(String type, FieldTable arguments) {
        String routing = routingType(type, arguments);
        ExchangeType own = builtIn.get(routing);
        if (own != null) {
            return own.newRouter(arguments);
        }
        try {
            return pluginRouter(routing, arguments);
        } catch (BrokerException failure) {
            return new MissingRouter<>(failure.reason());
        }
    }

    /** Why a router refuses every message, if it does. */
    public static Optional<String> faultOf(Router<?> router) {
        if (router instanceof PluginRouter<?> plugged && plugged.isOutOfStep()) {
            return Optional.of("its plugin has failed to add or remove a binding");
        }
        return router instanceof MissingRouter<?> missing ? Optional.of(missing.reason()) : Optional.empty();
    }

    private <D> Router<D> pluginRouter(String type, FieldTable arguments) {
        Plugin<ExchangeType> plugin = plugin(type);
        return plugin.call("make a router", one -> new PluginRouter<>(plugin, one.<D>newRouter(arguments)));
    }

    private Plugin<ExchangeType> plugin(String type) {
        Plugin<ExchangeType> plugin = plugins.get(type);
        if (plugin == null) {
            throw preconditionFailed("this node has no plugin for the exchange type '" + type + "'");
        }
        return plugin;
    }

    private static String routingType(String type, FieldTable arguments) {
        return type.equals(DELAYED) ? String.valueOf(arguments.get(DELAYED_TYPE_ARGUMENT)) : type;
    }
}
