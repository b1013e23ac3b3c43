package quarry.net;

import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The part of a client's certificate that names its user. Of several alternative names of a kind, the first counts. */
public enum LoginSource {
    DISTINGUISHED_NAME,
    COMMON_NAME,
    SAN_DNS,
    SAN_EMAIL,
    SAN_URI;

    // The tags of GeneralName in RFC 5280.
    private static final int EMAIL_TAG = 1;
    private static final int DNS_TAG = 2;
    private static final int URI_TAG = 6;

    Optional<String> nameIn(X509Certificate certificate) {
        DistinguishedName subject = DistinguishedName.of(certificate.getSubjectX500Principal());
        String name = switch (this) {
            case DISTINGUISHED_NAME -> subject.toString();
            case COMMON_NAME -> subject.commonName();
            case SAN_DNS -> alternativeName(certificate, DNS_TAG);
            case SAN_EMAIL -> alternativeName(certificate, EMAIL_TAG);
            case SAN_URI -> alternativeName(certificate, URI_TAG);
        };
        return name.isEmpty() ? Optional.empty() : Optional.of(name);
    }

    private static String alternativeName(X509Certificate certificate, int tag) {
        try {
            return Stream.<Collection<List<?>>>ofNullable(certificate.getSubjectAlternativeNames())
                    .flatMap(Collection::stream)
                    .filter(name -> name.get(0).equals(tag))
                    .map(name -> name.get(1).toString())
                    .findFirst()
                    .orElse("");
        } catch (CertificateParsingException e) {
            return "";
        }
    }
}
