package quarry.net;

import java.security.cert.X509Certificate;
import java.util.Optional;

/** What a handshake agreed on. A certificate is present only if it was verified, and a login only if that names one. */
public record TlsSession(
        String protocol, String cipherSuite, Optional<X509Certificate> certificate, Optional<String> login) {}
