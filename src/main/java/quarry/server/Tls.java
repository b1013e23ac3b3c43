package quarry.server;

import io.quarkus.runtime.StartupEvent;
import io.quarkus.tls.CertificateUpdatedEvent;
import io.quarkus.tls.TlsConfigurationRegistry;
import io.quarkus.vertx.http.HttpServerOptionsCustomizer;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.http.HttpServerOptions;
import jakarta.enterprise.event.Event;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;
import quarry.net.ClientVerification;
import quarry.net.PemException;
import quarry.net.ServerTls;
import quarry.net.TlsFiles;
import quarry.net.TlsReloader;
import quarry.server.TlsSettings.PlainPorts;

/** Gives every port the same keys, HTTPS through Quarkus's TLS registry, and renews them when their files change. */
@Singleton
final class Tls implements HttpServerOptionsCustomizer {
    private static final Logger LOG = Logger.getLogger(Tls.class);

    /** As in {@code quarkus.http.tls-configuration-name}. The default configuration would also cover the metrics port. */
    private static final String REGISTERED_NAME = "quarry";

    private static final int POLL_SECONDS = 1;

    private final Settings settings;
    private final Event<CertificateUpdatedEvent> updates;
    private final ClientVerification verification;
    private final Optional<TlsReloader> reloader;

    /** Polls the files and makes the handshakes' signatures. It has no thread until it has work. */
    private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(
            Runtime.getRuntime().availableProcessors(), task -> new Thread(task, "tls"));

    Tls(Settings settings, Event<CertificateUpdatedEvent> updates) {
        this.settings = settings;
        this.updates = updates;
        this.verification = settings.tlsClientCerts().orElse(ClientVerification.REQUIRED);
        try {
            this.reloader = filesOf(settings).map(TlsReloader::new);
        } catch (PemException e) {
            throw new StartupException("TLS: " + e.getMessage());
        }
    }

    private static Optional<TlsFiles> filesOf(Settings settings) {
        settings.tlsCert().ifPresent(set -> need("QUARRY_TLS_CERT", "QUARRY_TLS_KEY", settings.tlsKey()));
        settings.tlsKey().ifPresent(set -> need("QUARRY_TLS_KEY", "QUARRY_TLS_CERT", settings.tlsCert()));
        settings.tlsCa().ifPresent(set -> need("QUARRY_TLS_CA", "QUARRY_TLS_CERT", settings.tlsCert()));
        settings.tlsClientCerts().ifPresent(set -> need("QUARRY_TLS_CLIENT_CERTS", "QUARRY_TLS_CA", settings.tlsCa()));
        if (settings.plainPorts() == PlainPorts.DISABLED) {
            need("QUARRY_PLAIN_PORTS=disabled", "QUARRY_TLS_CERT", settings.tlsCert());
        }
        return settings.tlsCert()
                .map(chain -> new TlsFiles(chain, settings.tlsKey().orElseThrow(), settings.tlsCa()));
    }

    private static void need(String setting, String other, Optional<Path> otherFile) {
        if (otherFile.isEmpty()) {
            throw new StartupException(setting + " needs " + other);
        }
    }

    /** Runs before Quarkus opens its ports. */
    void register(@Observes StartupEvent startup, TlsConfigurationRegistry registry) {
        // Or a client of TLS 1.2 could have signatures made without end, and change its certificate after its login.
        System.setProperty("jdk.tls.rejectClientInitiatedRenegotiation", "true");
        registry.register(REGISTERED_NAME, new RegisteredKeys(reloader.map(TlsReloader::keys)));
    }

    /** HTTP has no use for an optional certificate, and a browser would ask its user to pick one. */
    @Override
    public void customizeHttpsServer(HttpServerOptions options) {
        if (settings.tlsCa().isPresent() && verification == ClientVerification.REQUIRED) {
            options.setClientAuth(ClientAuth.REQUIRED);
        }
    }

    /** Absent without the TLS settings. */
    Optional<ServerTls> forProtocols() {
        return reloader.map(files -> new ServerTls(files::keys, verification, settings.tlsLoginFrom(), threads));
    }

    /** Of the certificate in use. For any thread. */
    Optional<Instant> expiry() {
        return reloader.map(files -> files.keys().certificate().getNotAfter().toInstant());
    }

    /** Call it once all ports are open, or one could miss a renewal. */
    @SuppressWarnings("FutureReturnValueIgnored")
    void watchFiles() {
        reloader.ifPresent(files -> {
            files.announce();
            threads.scheduleWithFixedDelay(() -> poll(files), POLL_SECONDS, POLL_SECONDS, TimeUnit.SECONDS);
        });
    }

    private void poll(TlsReloader files) {
        try {
            files.poll().ifPresent(keys -> {
                updates.fire(new CertificateUpdatedEvent(REGISTERED_NAME, new RegisteredKeys(Optional.of(keys))));
                files.announce();
            });
        } catch (RuntimeException e) {
            // The executor would end the polling without a word.
            LOG.error("The TLS files could not be renewed", e);
        }
    }

    /** Call it once the ports are closed. */
    void stop() {
        threads.shutdown();
    }
}
