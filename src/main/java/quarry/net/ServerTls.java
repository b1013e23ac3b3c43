package quarry.net;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.codec.TooLongFrameException;
import io.netty.handler.ssl.SslHandler;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;

/** The server's side of TLS, with the JDK's engine. Each new connection gets the keys of that moment. */
public final class ServerTls {
    public static final List<String> PROTOCOLS = List.of("TLSv1.3", "TLSv1.2");

    /** Only those with forward secrecy and authenticated encryption, the fastest first. */
    public static final List<String> CIPHER_SUITES = List.of(
            "TLS_AES_128_GCM_SHA256",
            "TLS_AES_256_GCM_SHA384",
            "TLS_CHACHA20_POLY1305_SHA256",
            "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256",
            "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256",
            "TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384",
            "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384",
            "TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256",
            "TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256");

    /** Records wait only while a handshake's step does, and a client that sends this much meanwhile is cut off. */
    private static final int MAX_WAITING_BYTES = 64 * 1024;

    /** Protocols send their last frames before they close, so this is spent only on a client that does not read. */
    private static final int CLOSE_NOTIFY_TIMEOUT_MILLIS = 100;

    private final Supplier<TlsKeys> keys;
    private final ClientVerification verification;
    private final LoginSource loginSource;
    private final Executor handshakes;

    /** Signatures take milliseconds each, so {@code handshakes} makes them, and a crowd of new clients stalls no loop. */
    public ServerTls(
            Supplier<TlsKeys> keys, ClientVerification verification, LoginSource loginSource, Executor handshakes) {
        this.keys = keys;
        this.verification = verification;
        this.loginSource = loginSource;
        this.handshakes = handshakes;
    }

    SslHandler newHandler() {
        SslHandler handler = new SslHandler(newEngine(keys.get()), handshakes);
        handler.setCumulator(ServerTls::gatherOnHeap);
        // Netty would cut each write into pieces of 16 KiB, which are a few bytes more than the JDK puts into a record.
        handler.setWrapDataSize(0);
        // The preamble has one time limit for everything.
        handler.setHandshakeTimeoutMillis(0);
        handler.setCloseNotifyFlushTimeoutMillis(CLOSE_NOTIFY_TIMEOUT_MILLIS);
        return handler;
    }

    private SSLEngine newEngine(TlsKeys current) {
        SSLEngine engine = current.context().createSSLEngine();
        engine.setUseClientMode(false);
        engine.setEnabledProtocols(PROTOCOLS.toArray(String[]::new));
        engine.setEnabledCipherSuites(CIPHER_SUITES.toArray(String[]::new));
        if (current.authorities().isPresent()) {
            switch (verification) {
                case REQUIRED -> engine.setNeedClientAuth(true);
                case OPTIONAL -> engine.setWantClientAuth(true);
            }
        }
        return engine;
    }

    /** The JDK decrypts a record where it lies, and does that faster in an array than in a socket's direct buffer. */
    private static ByteBuf gatherOnHeap(ByteBufAllocator allocator, ByteBuf waiting, ByteBuf read) {
        try {
            if (waiting.readableBytes() > MAX_WAITING_BYTES) {
                throw new TooLongFrameException("it sent too much during the handshake");
            }
            ByteBuf all = allocator
                    .heapBuffer(waiting.readableBytes() + read.readableBytes())
                    .writeBytes(waiting)
                    .writeBytes(read);
            waiting.release();
            return all;
        } finally {
            read.release();
        }
    }

    TlsSession describe(SSLSession session) {
        return TlsSession.of(session, certificateOf(session));
    }

    private Optional<ClientCertificate> certificateOf(SSLSession session) {
        try {
            return Optional.of(ClientCertificate.of((X509Certificate) session.getPeerCertificates()[0], loginSource));
        } catch (SSLPeerUnverifiedException none) {
            return Optional.empty();
        }
    }
}
