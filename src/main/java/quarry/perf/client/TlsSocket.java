package quarry.perf.client;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLEngineResult.Status;
import javax.net.ssl.SSLParameters;
import quarry.message.ReadBuffer;

/** TLS on a socket. All buffers are arrays, where the JDK's ciphers are fastest. */
final class TlsSocket implements Pipe {
    /** Eight full records. */
    private static final int BUFFER_BYTES = 136 * 1024;

    private final SocketChannel socket;
    private final SSLEngine engine;
    private final ByteBuffer received = ByteBuffer.allocate(BUFFER_BYTES);
    private final ByteBuffer unsent = ByteBuffer.allocate(BUFFER_BYTES).flip();
    private final ByteBuffer plain;
    private final int recordBytes;

    /** Returns after the handshake, for which the socket must still be blocking. */
    TlsSocket(SocketChannel socket, SSLEngine engine) throws IOException {
        this.socket = socket;
        this.engine = engine;
        plain = ByteBuffer.allocate(engine.getSession().getApplicationBufferSize());
        recordBytes = engine.getSession().getPacketBufferSize();
        engine.setUseClientMode(true);
        SSLParameters parameters = engine.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        engine.setSSLParameters(parameters);
        shakeHands();
    }

    private void shakeHands() throws IOException {
        engine.beginHandshake();
        while (engine.getHandshakeStatus() != HandshakeStatus.NOT_HANDSHAKING) {
            switch (engine.getHandshakeStatus()) {
                case NEED_TASK -> engine.getDelegatedTask().run();
                case NEED_WRAP -> {
                    engine.wrap(ByteBuffer.allocate(0), unsent.clear());
                    socket.write(unsent.flip());
                }
                default -> {
                    boolean opened = openRecord(received.flip());
                    received.compact();
                    if (!opened) {
                        awaitBytes();
                    }
                }
            }
        }
    }

    /** Through the stream, since only that heeds the socket's timeout. */
    private void awaitBytes() throws IOException {
        int count = socket.socket().getInputStream().read(received.array(), received.position(), received.remaining());
        if (count < 0) {
            throw new EOFException("it closed the connection during the TLS handshake");
        }
        received.position(received.position() + count);
    }

    /** Returns whether a whole record had arrived. Its content is then in {@link #plain}. */
    private boolean openRecord(ByteBuffer records) throws IOException {
        SSLEngineResult result = engine.unwrap(records, plain.clear());
        return result.getStatus() == Status.OK;
    }

    @Override
    public boolean read(ByteBuffer scratch, ReadBuffer frames) throws IOException {
        if (socket.read(received) < 0) {
            return false;
        }
        received.flip();
        while (received.hasRemaining() && openRecord(received)) {
            frames.append(plain.flip());
        }
        received.compact();
        return true;
    }

    @Override
    public boolean write(ByteBuffer bytes) throws IOException {
        while (true) {
            if (unsent.hasRemaining()) {
                socket.write(unsent);
            }
            if (unsent.hasRemaining() || !bytes.hasRemaining()) {
                return !unsent.hasRemaining();
            }
            unsent.clear();
            while (bytes.hasRemaining() && unsent.remaining() >= recordBytes) {
                if (engine.wrap(bytes, unsent).getStatus() == Status.CLOSED) {
                    throw new EOFException("it has ended TLS");
                }
            }
            unsent.flip();
        }
    }
}
