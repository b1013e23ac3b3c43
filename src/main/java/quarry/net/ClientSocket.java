package quarry.net;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import java.net.InetSocketAddress;
import java.util.Optional;

/** A socket whose next byte is its protocol's. Behind a proxy, the addresses are those of the client's own connection. */
public record ClientSocket(
        ChannelHandlerContext vertxHandler,
        InetSocketAddress remote,
        InetSocketAddress local,
        Optional<TlsSession> tls) {

    public Channel channel() {
        return vertxHandler.channel();
    }

    /** Puts a handler ahead of Vert.x's, which would copy each read once more. */
    public ChannelHandlerContext attach(ChannelHandler handler) {
        return vertxHandler
                .pipeline()
                .addBefore(vertxHandler.name(), null, handler)
                .context(handler);
    }
}
