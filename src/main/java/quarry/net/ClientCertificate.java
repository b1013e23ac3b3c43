package quarry.net;

import java.security.cert.X509Certificate;
import java.util.Optional;

/** A certificate that has been verified, and the user that it names. Subject and issuer are printable ASCII. */
public record ClientCertificate(String subject, String issuer, Optional<String> login) {
    static ClientCertificate of(X509Certificate verified, LoginSource source) {
        return new ClientCertificate(
                DistinguishedName.of(verified.getSubjectX500Principal()).toString(),
                DistinguishedName.of(verified.getIssuerX500Principal()).toString(),
                source.nameIn(verified));
    }
}
