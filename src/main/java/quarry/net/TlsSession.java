package quarry.net;

import java.util.Optional;

/** What a handshake agreed on, in the JDK's names. */
public record TlsSession(String protocol, String cipherSuite, Optional<ClientCertificate> certificate) {}
