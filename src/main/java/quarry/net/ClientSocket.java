package quarry.net;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Optional;

/** A socket whose next byte is its protocol's. Behind a proxy, the addresses are those of the client's own connection. */
public record ClientSocket(
        ChannelHandlerContext vertxHandler,
        InetSocketAddress remote,
        InetSocketAddress local,
        Optional<TlsSession> tls,
        Carrier carrier) {

    public static final int MAX_READ_BYTES = 256 * 1024;

    public enum Carrier {
        TCP,
        WEB_SOCKET,
        /** Opened by a browser for a page of some site, whose script need not be the user's friend. */
        FOREIGN_WEB_SOCKET
    }

    public Channel channel() {
        return vertxHandler.channel();
    }

    public boolean isWebSocket() {
        return carrier != Carrier.TCP;
    }

    /** What a login is judged by. Any site can make a browser connect to loopback, and gets none of its rights by that. */
    public InetAddress loginAddress() {
        return carrier == Carrier.FOREIGN_WEB_SOCKET && remote.getAddress().isLoopbackAddress()
                ? new InetSocketAddress(0).getAddress()
                : remote.getAddress();
    }

    /** Puts a handler ahead of Vert.x's, which would copy each read once more. */
    public ChannelHandlerContext attach(ChannelHandler handler) {
        return vertxHandler
                .pipeline()
                .addBefore(vertxHandler.name(), null, handler)
                .context(handler);
    }

    /** The client has logged in, which lifts the limits for strangers. */
    public void admit() {
        WebSocketBytes.admit(vertxHandler.pipeline());
    }

    /** How much is waiting in a WebSocket frame that is not complete. */
    public int gatheredBytes() {
        return isWebSocket() ? WebSocketBytes.gatheredBytes(vertxHandler.pipeline()) : 0;
    }

    public void limitReadsTo(int bytes) {
        channel().config().<ReadSizes>getRecvByteBufAllocator().limitBytes = bytes;
    }

    ClientSocket between(InetSocketAddress source, InetSocketAddress destination) {
        return new ClientSocket(vertxHandler, source, destination, tls, carrier);
    }

    ClientSocket securedBy(Optional<TlsSession> session) {
        return new ClientSocket(vertxHandler, remote, local, session, carrier);
    }

    ClientSocket carriedBy(Carrier upgraded) {
        return new ClientSocket(vertxHandler, remote, local, tls, upgraded);
    }
}
