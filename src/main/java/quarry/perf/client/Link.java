package quarry.perf.client;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import javax.net.ssl.SSLContext;
import quarry.message.ByteWriter;
import quarry.message.ReadBuffer;

/** A non-blocking socket with the frames on their way in and out. */
final class Link {
    /** The JDK copies all that it is offered, however little the socket takes. */
    private static final int MAX_WRITE_BYTES = 512 * 1024;

    final ByteWriter out = new ByteWriter();

    private final SocketChannel socket;
    private final Pipe pipe;
    private final SelectionKey key;
    private ByteBuffer view = ByteBuffer.allocate(0);
    private int sentBytes;
    private boolean congested;

    private Link(SocketChannel socket, Pipe pipe, SelectionKey key) {
        this.socket = socket;
        this.pipe = pipe;
        this.key = key;
    }

    static Link open(Endpoint endpoint, Duration timeout, Selector selector) {
        try {
            int timeoutMillis = (int) Math.min(timeout.toMillis(), Integer.MAX_VALUE);
            SocketChannel socket = SocketChannel.open().setOption(StandardSocketOptions.TCP_NODELAY, true);
            socket.socket().setSoTimeout(timeoutMillis);
            socket.socket().connect(new InetSocketAddress(endpoint.host(), endpoint.port()), timeoutMillis);
            SSLContext tls = endpoint.tls();
            Pipe pipe = tls == null
                    ? new Pipe.Plain(socket)
                    : new TlsSocket(socket, tls.createSSLEngine(endpoint.host(), endpoint.port()));
            socket.configureBlocking(false);
            return new Link(socket, pipe, socket.register(selector, SelectionKey.OP_READ));
        } catch (UnknownHostException e) {
            throw RunFailure.of("cannot connect to %s: unknown host", endpoint);
        } catch (IOException e) {
            throw new RunFailure("cannot connect to " + endpoint, e);
        }
    }

    void attach(Client owner) {
        key.attach(owner);
    }

    void read(ByteBuffer scratch, ReadBuffer in) {
        try {
            if (!pipe.read(scratch, in)) {
                throw new RunFailure("the broker dropped the connection");
            }
        } catch (IOException e) {
            throw lost(e);
        }
    }

    /** Sends what the socket takes, and returns whether that ended a congestion. */
    boolean flush() {
        if (out.size() == 0 || !socket.isOpen()) {
            return false;
        }
        if (view.capacity() != out.array().length) {
            view = ByteBuffer.wrap(out.array());
        }
        view.limit(Math.min(out.size(), sentBytes + MAX_WRITE_BYTES)).position(sentBytes);
        boolean wasCongested = congested;
        try {
            congested = !pipe.write(view) || view.position() < out.size();
        } catch (IOException e) {
            throw lost(e);
        }
        sentBytes = view.position();
        if (congested != wasCongested) {
            key.interestOps(SelectionKey.OP_READ | (congested ? SelectionKey.OP_WRITE : 0));
        }
        if (!congested) {
            out.clear();
            sentBytes = 0;
        }
        return wasCongested && !congested;
    }

    boolean isCongested() {
        return congested;
    }

    void close() {
        try {
            socket.close();
        } catch (IOException e) {
            throw lost(e);
        }
    }

    private static RunFailure lost(IOException cause) {
        return new RunFailure("lost the connection to the broker", cause);
    }
}
