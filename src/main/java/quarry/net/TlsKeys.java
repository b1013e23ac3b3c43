package quarry.net;

import io.vertx.core.net.impl.KeyStoreHelper;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.KeyStoreException;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** One reading of the {@link TlsFiles}, checked to fit together. */
public record TlsKeys(
        X509Certificate certificate,
        KeyManagerFactory identity,
        Optional<TrustManagerFactory> authorities,
        SSLContext context) {

    static TlsKeys of(TlsFiles.Contents files) {
        KeyStore store = storeOf(files.chain(), files.key());
        char[] password = KeyStoreHelper.DUMMY_PASSWORD.toCharArray();
        try {
            String alias = store.aliases().nextElement();
            X509Certificate certificate = (X509Certificate) store.getCertificate(alias);
            if (!belongsTo((PrivateKey) store.getKey(alias, password), certificate)) {
                throw mismatch(files.chain(), files.key());
            }
            KeyManagerFactory identity = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            identity.init(store, password);
            Optional<TrustManagerFactory> authorities = files.authorities().map(PemFile::asAuthorities);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(
                    identity.getKeyManagers(),
                    authorities.map(TrustManagerFactory::getTrustManagers).orElse(null),
                    null);
            return new TlsKeys(certificate, identity, authorities, context);
        } catch (GeneralSecurityException e) {
            throw new PemException("cannot use " + files.chain() + " with " + files.key() + ": " + e.getMessage());
        }
    }

    /** Vert.x parses both files in one call and names neither, so the chain is tried alone first. */
    private static KeyStore storeOf(PemFile chain, PemFile key) {
        chain.certificates();
        try {
            return KeyStoreHelper.loadKeyCert(List.of(key.content()), List.of(chain.content()));
        } catch (KeyStoreException e) {
            throw new PemException(chain + " must hold the server's certificate and then its issuers, in order");
        } catch (Exception e) {
            if (String.valueOf(e.getMessage()).contains("algorithm does not match")) {
                throw mismatch(chain, key);
            }
            throw new PemException(
                    key.content().toString().contains("ENCRYPTED")
                            ? key + " is encrypted; Quarry needs the key without a passphrase"
                            : key + " holds no RSA or EC private key in PEM format, or an incomplete one");
        }
    }

    private static boolean belongsTo(PrivateKey key, X509Certificate certificate) throws GeneralSecurityException {
        Signature signature =
                Signature.getInstance(key.getAlgorithm().equals("RSA") ? "SHA256withRSA" : "SHA256withECDSA");
        signature.initSign(key);
        byte[] proof = signature.sign();
        signature.initVerify(certificate.getPublicKey());
        try {
            return signature.verify(proof);
        } catch (SignatureException ofAnotherLength) {
            return false;
        }
    }

    private static PemException mismatch(PemFile chain, PemFile key) {
        return new PemException("the key in " + key + " does not belong to the first certificate in " + chain);
    }
}
