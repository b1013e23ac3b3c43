package quarry.net;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.impl.KeyStoreHelper;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.stream.Stream;
import javax.net.ssl.TrustManagerFactory;
import quarry.message.FileProblem;

/** What a PEM file held when it was read. Any text around its blocks is ignored. Failures are a {@link PemException}. */
public record PemFile(Path path, Buffer content) {
    /** Several times a system's bundle of all public authorities. */
    private static final int MAX_BYTES = 1024 * 1024;

    public static PemFile read(Path path) {
        try (InputStream in = Files.newInputStream(path)) {
            byte[] content = in.readNBytes(MAX_BYTES + 1);
            if (content.length > MAX_BYTES) {
                throw new PemException(path + " is larger than 1 MiB");
            }
            return new PemFile(path, Buffer.buffer(content));
        } catch (IOException e) {
            throw new PemException("cannot read " + path + ": " + FileProblem.of(e));
        }
    }

    /** Trusts the certificates in this file, and no others. */
    public TrustManagerFactory asAuthorities() {
        try {
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(certificates());
            return trust;
        } catch (GeneralSecurityException e) {
            throw new PemException("cannot trust " + path + ": " + e.getMessage());
        }
    }

    KeyStore certificates() {
        try {
            return KeyStoreHelper.loadCA(Stream.of(content));
        } catch (Exception e) {
            throw new PemException(path + " holds no certificate in PEM format, or an incomplete one");
        }
    }

    /** Leaves out the content, which may be a private key. */
    @Override
    public String toString() {
        return path.toString();
    }
}
