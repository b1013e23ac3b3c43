package quarry.server;

import io.quarkus.tls.BaseTlsConfiguration;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.SSLOptions;
import io.vertx.core.net.TrustOptions;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import quarry.net.Preamble;
import quarry.net.ServerTls;
import quarry.net.TlsKeys;

/**
 * Quarry's entry in Quarkus's TLS registry. Without keys, Quarkus opens no HTTPS port. The registry does not read the files
 * itself, because it would take a key that does not fit its certificate, and keep quiet about a broken file.
 */
final class RegisteredKeys extends BaseTlsConfiguration {
    private final Optional<TlsKeys> keys;

    RegisteredKeys(Optional<TlsKeys> keys) {
        this.keys = keys;
    }

    @Override
    public @Nullable KeyCertOptions getKeyStoreOptions() {
        return keys.map(TlsKeys::identity).map(KeyCertOptions::wrap).orElse(null);
    }

    @Override
    public @Nullable TrustOptions getTrustStoreOptions() {
        return keys.flatMap(TlsKeys::authorities).map(TrustOptions::wrap).orElse(null);
    }

    @Override
    public SSLOptions getSSLOptions() {
        SSLOptions options = new SSLOptions()
                .setKeyCertOptions(getKeyStoreOptions())
                .setTrustOptions(getTrustStoreOptions())
                .setEnabledSecureTransportProtocols(new LinkedHashSet<>(ServerTls.PROTOCOLS))
                .setSslHandshakeTimeout(Preamble.TIMEOUT_SECONDS)
                .setSslHandshakeTimeoutUnit(TimeUnit.SECONDS);
        ServerTls.CIPHER_SUITES.forEach(options::addEnabledCipherSuite);
        return options;
    }
}
