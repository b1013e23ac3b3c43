package quarry.cluster.link;

import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProvider;
import java.security.GeneralSecurityException;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManagerFactory;
import quarry.cluster.ClusterException;

/** How nodes prove to each other that they belong together. Both ends of every link do. */
public final class ClusterTls {
    public static final int MIN_SECRET_CHARACTERS = 16;

    private final SslContext accepting;
    private final SslContext opening;

    private ClusterTls(SslContextBuilder accepting, SslContextBuilder opening) throws SSLException {
        this.accepting = build(accepting.clientAuth(ClientAuth.REQUIRE));
        this.opening = build(opening);
    }

    public static ClusterTls fromSecret(String secret) {
        if (secret.length() < MIN_SECRET_CHARACTERS) {
            throw new ClusterException("QUARRY_CLUSTER_SECRET must have at least " + MIN_SECRET_CHARACTERS
                    + " characters; `openssl rand -hex 24` makes a good one");
        }
        try {
            SharedKey shared = SharedKey.derive(secret);
            return new ClusterTls(
                    SslContextBuilder.forServer(shared.key(), shared.certificate())
                            .trustManager(shared.certificate()),
                    SslContextBuilder.forClient()
                            .keyManager(shared.key(), shared.certificate())
                            .trustManager(shared.certificate()));
        } catch (GeneralSecurityException | SSLException e) {
            throw new ClusterException("cannot derive a key from QUARRY_CLUSTER_SECRET: " + e.getMessage(), e);
        }
    }

    /** Whoever has a certificate from the authority counts as a node, so the authority must serve this cluster alone. */
    public static ClusterTls fromCertificates(KeyManagerFactory identity, TrustManagerFactory authorities) {
        try {
            return new ClusterTls(
                    SslContextBuilder.forServer(identity).trustManager(authorities),
                    SslContextBuilder.forClient().keyManager(identity).trustManager(authorities));
        } catch (SSLException e) {
            throw new ClusterException("cannot use QUARRY_CLUSTER_CERT: " + e.getMessage(), e);
        }
    }

    private static SslContext build(SslContextBuilder builder) throws SSLException {
        return builder.sslProvider(SslProvider.JDK)
                .protocols("TLSv1.3")
                .ciphers(List.of("TLS_AES_128_GCM_SHA256"))
                .build();
    }

    SslHandler accepting(ByteBufAllocator allocator) {
        return accepting.newHandler(allocator);
    }

    SslHandler opening(ByteBufAllocator allocator) {
        return opening.newHandler(allocator);
    }
}
