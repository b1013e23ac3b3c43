package quarry.net;

import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.haproxy.HAProxyMessage;
import io.netty.handler.codec.haproxy.HAProxyProtocolException;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import io.netty.util.NetUtil;
import io.netty.util.ReferenceCountUtil;
import io.vertx.core.net.NetSocket;
import io.vertx.core.net.impl.NetSocketInternal;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import javax.net.ssl.SSLException;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;
import quarry.message.LogText;

/** Takes a new socket through what its {@link Port} puts before the protocol: a PROXY header, TLS, and WebSocket. */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for a close.
public final class Preamble extends ChannelInboundHandlerAdapter {
    private static final Logger LOG = Logger.getLogger(Preamble.class);

    /** For the header and the handshakes together. */
    public static final int TIMEOUT_SECONDS = 10;

    private final Port port;
    private final Consumer<ClientSocket> protocol;
    private final Future<?> deadline;
    private ClientSocket socket;
    private boolean refused;

    private Preamble(Port port, ClientSocket socket, Consumer<ClientSocket> protocol) {
        this.port = port;
        this.socket = socket;
        this.protocol = protocol;
        this.deadline = socket.channel()
                .eventLoop()
                .schedule(
                        () -> refuse("the handshake did not finish within " + TIMEOUT_SECONDS + " s"),
                        TIMEOUT_SECONDS,
                        TimeUnit.SECONDS);
    }

    /** Calls {@code protocol} on the socket's loop, which must attach its handler at once. A refusal is logged here. */
    public static void run(Port port, NetSocket accepted, Consumer<ClientSocket> protocol) {
        ChannelHandlerContext vertxHandler = ((NetSocketInternal) accepted).channelHandlerContext();
        Channel channel = vertxHandler.channel();
        // Netty keeps the allocator that a socket has at its first read.
        channel.config().setRecvByteBufAllocator(new ReadSizes());
        ClientSocket socket = new ClientSocket(
                vertxHandler,
                (InetSocketAddress) channel.remoteAddress(),
                (InetSocketAddress) channel.localAddress(),
                Optional.empty(),
                ClientSocket.Carrier.TCP);
        Preamble preamble = new Preamble(port, socket, protocol);
        ChannelHandlerContext context = socket.attach(preamble);
        switch (port.proxyProtocol()) {
            case ENABLED -> context.pipeline().addFirst(new ProxyHeader());
            case DISABLED -> preamble.secure(context);
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) throws UnknownHostException {
        try {
            if (!refused && message instanceof HAProxyMessage header) {
                socket = ProxyHeader.apply(header, socket);
                secure(context);
            } else if (!refused && message instanceof FullHttpRequest request) {
                upgrade(context, request);
            }
        } finally {
            ReferenceCountUtil.release(message);
        }
    }

    private void secure(ChannelHandlerContext context) {
        if (port.tls().isEmpty()) {
            secured(context);
            return;
        }
        // Vert.x's allocator would make a new array for every record.
        context.channel().config().setAllocator(PooledByteBufAllocator.DEFAULT);
        SslHandler handler = port.tls().get().newHandler();
        context.pipeline().addBefore(context.name(), null, handler);
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (!(event instanceof SslHandshakeCompletionEvent handshake)) {
            return;
        }
        if (!handshake.isSuccess()) {
            // Netty closes the socket, once it has sent the alert that tells the client why.
            explain(handshake.cause());
        } else if (!refused) {
            SslHandler handler = context.pipeline().get(SslHandler.class);
            // A client that has ended TLS has left, whether or not it closes its socket.
            handler.sslCloseFuture().addListener(closed -> context.channel().close());
            socket = socket.securedBy(
                    port.tls().map(tls -> tls.describe(handler.engine().getSession())));
            secured(context);
        }
    }

    private void secured(ChannelHandlerContext context) {
        if (port.webSocket().isPresent()) {
            WebSocketUpgrade.expect(context);
        } else {
            handOver(context);
        }
    }

    private void upgrade(ChannelHandlerContext context, FullHttpRequest request) {
        if (!WebSocketUpgrade.answer(context, request, port.webSocket().orElseThrow())) {
            logRefusal("it did not ask for a WebSocket at /ws");
            return;
        }
        socket = socket.carriedBy(
                WebSocketUpgrade.isFromForeignPage(request)
                        ? ClientSocket.Carrier.FOREIGN_WEB_SOCKET
                        : ClientSocket.Carrier.WEB_SOCKET);
        handOver(context);
    }

    private void handOver(ChannelHandlerContext context) {
        protocol.accept(socket);
        deadline.cancel(false);
        context.pipeline().remove(this);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        explain(cause);
        context.close();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        deadline.cancel(false);
        context.fireChannelInactive();
    }

    /** Netty's own messages quote what the client sent, which may hold a password. */
    private void explain(Throwable failure) {
        if (failure instanceof HAProxyProtocolException) {
            logRefusal("it did not start with a valid PROXY protocol header");
        } else if (failure instanceof NotSslRecordException) {
            logRefusal("it sent plain bytes to a TLS port");
        } else if (failure instanceof DecoderException && failure.getCause() != null) {
            explain(failure.getCause());
        } else if (failure instanceof SSLException && failure.getCause() instanceof CertificateException untrusted) {
            logRefusal("its certificate is not accepted: " + rootMessageOf(untrusted));
        } else if (failure instanceof SSLException || !(failure instanceof IOException)) {
            logRefusal("the handshake failed: " + failure.getMessage());
        }
        // Any other client has merely left, as a probe of the port does.
    }

    private static @Nullable String rootMessageOf(Throwable failure) {
        return failure.getCause() == null ? failure.getMessage() : rootMessageOf(failure.getCause());
    }

    private void refuse(String reason) {
        logRefusal(reason);
        socket.channel().close();
    }

    private void logRefusal(String reason) {
        if (!refused) {
            refused = true;
            LOG.info(LogText.of("A connection from %s to port %d is refused: %s"
                    .formatted(
                            NetUtil.toSocketAddressString(socket.remote()),
                            socket.local().getPort(),
                            reason)));
        }
    }
}
