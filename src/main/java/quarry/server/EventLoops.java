package quarry.server;

import io.quarkus.vertx.VertxOptionsCustomizer;
import io.vertx.core.VertxOptions;
import jakarta.inject.Singleton;

/** Sizes Vert.x's pool of event loops. */
@Singleton
final class EventLoops implements VertxOptionsCustomizer {
    private final Settings settings;

    EventLoops(Settings settings) {
        this.settings = settings;
    }

    @Override
    public void accept(VertxOptions options) {
        options.setEventLoopPoolSize(
                settings.eventLoops().orElse(Runtime.getRuntime().availableProcessors()));
    }
}
