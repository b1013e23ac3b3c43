package quarry.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509ExtendedTrustManager;
import quarry.operator.Secrets.Secret;

/**
 * Trusts the very certificate that is in a cluster's Secret. It therefore needs no authority, and need not name the
 * pods, which a public authority would not sign.
 */
final class PinnedCertificate extends X509ExtendedTrustManager {
    /** The latest, and the one before it: a pod sees a renewed Secret a minute or so later than the operator does. */
    private volatile List<Certificate> expected = List.of();

    void expect(Secret secret) {
        try {
            Certificate latest = CertificateFactory.getInstance("X.509")
                    .generateCertificate(
                            new ByteArrayInputStream(secret.get("tls.crt").getBytes(UTF_8)));
            expected = Stream.concat(Stream.of(latest), expected.stream())
                    .distinct()
                    .limit(2)
                    .toList();
        } catch (CertificateException e) {
            throw NotReady.failed(
                    "tls.crt in the Secret %s is not a certificate: %s".formatted(secret.key(), e.getMessage()));
        }
    }

    SSLContext context() {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, new TrustManager[] {this}, null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every Java runtime has TLS", e);
        }
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        if (!expected.contains(chain[0])) {
            throw new CertificateException("its certificate is not the one in the cluster's Secret");
        }
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
            throws CertificateException {
        checkServerTrusted(chain, authType);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, Socket socket)
            throws CertificateException {
        checkServerTrusted(chain, authType);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        throw new CertificateException("the operator has no clients");
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
            throws CertificateException {
        checkClientTrusted(chain, authType);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType, Socket socket)
            throws CertificateException {
        checkClientTrusted(chain, authType);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return new X509Certificate[0];
    }
}
