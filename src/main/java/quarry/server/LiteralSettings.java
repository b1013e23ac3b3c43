package quarry.server;

import io.smallrye.config.ConfigSourceInterceptor;
import io.smallrye.config.ConfigSourceInterceptorContext;
import io.smallrye.config.ConfigValue;
import io.smallrye.config.Expressions;
import org.jspecify.annotations.Nullable;

/** Keeps Quarkus from expanding {@code $} in Quarry's settings, where it may be part of a password or a path. */
public final class LiteralSettings implements ConfigSourceInterceptor {
    @Override
    public @Nullable ConfigValue getValue(ConfigSourceInterceptorContext context, String name) {
        return name.startsWith("quarry.")
                ? Expressions.withoutExpansion(() -> context.proceed(name))
                : context.proceed(name);
    }
}
