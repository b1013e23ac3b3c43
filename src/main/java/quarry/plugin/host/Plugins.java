package quarry.plugin.host;

import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import quarry.plugin.AuthenticationBackend;
import quarry.plugin.ExchangeType;
import quarry.plugin.PublishInterceptor;

/** All plugins of a broker, each kind in the order of the class path. */
public record Plugins(
        List<Plugin<ExchangeType>> exchangeTypes,
        List<Plugin<AuthenticationBackend>> backends,
        List<Plugin<PublishInterceptor>> interceptors) {

    public static final Plugins NONE = new Plugins(List.of(), List.of(), List.of());

    /** Throws a {@code ServiceConfigurationError} or a {@code LinkageError} if one cannot be made. */
    public static Plugins foundBy(ClassLoader loader) {
        return new Plugins(
                load(ExchangeType.class, loader),
                load(AuthenticationBackend.class, loader),
                load(PublishInterceptor.class, loader));
    }

    private static <T> List<Plugin<T>> load(Class<T> kind, ClassLoader loader) {
        return ServiceLoader.load(kind, loader).stream()
                .map(provider -> new Plugin<>(provider.get()))
                .toList();
    }

    public List<Plugin<?>> all() {
        return Stream.of(exchangeTypes, backends, interceptors)
                .<Plugin<?>>flatMap(List::stream)
                .toList();
    }
}
