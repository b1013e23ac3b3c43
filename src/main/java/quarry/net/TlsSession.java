package quarry.net;

import java.util.Locale;
import java.util.Optional;
import javax.net.ssl.SSLSession;

/** What a handshake agreed on, named as RabbitMQ names it: {@code tlsv1.3} and {@code aes_128_gcm}. */
public record TlsSession(String protocol, String cipher, Optional<ClientCertificate> certificate) {
    static TlsSession of(SSLSession session, Optional<ClientCertificate> certificate) {
        String cipher = session.getCipherSuite().replaceAll("^TLS_(.*_WITH_)?|_SHA\\d+$", "");
        return new TlsSession(
                session.getProtocol().toLowerCase(Locale.ROOT), cipher.toLowerCase(Locale.ROOT), certificate);
    }
}
