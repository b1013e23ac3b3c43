package quarry.net;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.haproxy.HAProxyMessage;
import io.netty.handler.codec.haproxy.HAProxyMessageDecoder;
import io.netty.handler.codec.haproxy.HAProxyProtocolException;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;

/** Reads the PROXY protocol's header, and then leaves the pipeline. */
final class ProxyHeader extends HAProxyMessageDecoder {
    /** Of version 2's optional fields, which are ignored. Load balancers send a few dozen bytes. */
    private static final int MAX_FIELD_BYTES = 4096;

    private boolean started;

    ProxyHeader() {
        super(MAX_FIELD_BYTES);
        setCumulator((allocator, earlier, read) -> joinedOnHeap(earlier, read));
    }

    /** Netty does not release a header whose optional fields are malformed, so it gets none in pooled memory. */
    private static ByteBuf joinedOnHeap(ByteBuf earlier, ByteBuf read) {
        ByteBuf joined = Unpooled.copiedBuffer(earlier, read);
        earlier.release();
        read.release();
        return joined;
    }

    /** Netty alone would wait for more from a client that sent only its own short greeting, or an unknown version. */
    @Override
    public void channelRead(ChannelHandlerContext context, Object message) throws Exception {
        ByteBuf bytes = (ByteBuf) message;
        byte first = bytes.getByte(bytes.readerIndex());
        if ((!started && first != 'P' && first != '\r') || actualReadableBytes() > 2 * MAX_FIELD_BYTES) {
            bytes.release();
            throw new HAProxyProtocolException();
        }
        started = true;
        super.channelRead(context, bytes);
    }

    /**
     * The socket as the header describes it. Loopback has rights of its own, so only a peer that is itself on loopback is
     * believed when it names that. A header without addresses, such as a proxy's health check, changes nothing either.
     */
    static ClientSocket apply(HAProxyMessage header, ClientSocket socket) throws UnknownHostException {
        return switch (header.proxiedProtocol()) {
            case TCP4, TCP6 -> {
                InetSocketAddress source = address(header.sourceAddress(), header.sourcePort());
                InetSocketAddress destination = address(header.destinationAddress(), header.destinationPort());
                yield isLoopback(source) && !isLoopback(socket.remote()) ? socket : socket.between(source, destination);
            }
            default -> socket;
        };
    }

    /** From its bytes, so that no name is ever looked up. */
    private static InetSocketAddress address(String literal, int port) throws UnknownHostException {
        return new InetSocketAddress(
                InetAddress.getByAddress(NetUtil.createByteArrayFromIpAddressString(literal)), port);
    }

    private static boolean isLoopback(InetSocketAddress address) {
        return address.getAddress().isLoopbackAddress();
    }
}
