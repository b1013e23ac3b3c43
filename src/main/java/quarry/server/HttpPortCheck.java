package quarry.server;

import io.quarkus.vertx.http.HttpServerOptionsCustomizer;
import io.vertx.core.http.HttpServerOptions;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import quarry.server.TlsSettings.PlainPorts;

/** Tries the API's ports just before Quarkus opens them, because its own failure does not say which one it was. */
@Singleton
final class HttpPortCheck implements HttpServerOptionsCustomizer {
    private final Settings settings;

    HttpPortCheck(Settings settings) {
        this.settings = settings;
    }

    @Override
    public void customizeHttpServer(HttpServerOptions options) {
        if (settings.plainPorts() == PlainPorts.ENABLED) {
            check("HTTP", settings.httpPort());
        }
    }

    @Override
    public void customizeHttpsServer(HttpServerOptions options) {
        if (settings.tlsCert().isPresent()) {
            check("HTTPS", settings.httpsPort());
        }
    }

    private void check(String purpose, int port) {
        try {
            // Vert.x would share the port between the two, and deal the clients out to either.
            if (port != 0 && port == settings.metricsPort()) {
                throw new IOException("Address already in use, for metrics");
            }
            new ServerSocket(port, 1, InetAddress.getByName(settings.bind())).close();
        } catch (IOException e) {
            throw new StartupException(StartupFailure.cannotListen(purpose, settings.address(port), e));
        }
    }
}
