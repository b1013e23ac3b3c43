package quarry.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.haproxy.HAProxyMessage;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.util.ReferenceCountUtil;
import java.net.InetSocketAddress;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.jboss.logging.Logger;
import quarry.fuzz.FuzzTarget;

/** Reads an input, without a socket, as a PROXY header and as a WebSocket's request and frames. Each part is one read. */
public final class PreambleFuzz implements FuzzTarget {
    private static final ClientSocket STRANGER = new ClientSocket(
            null, new InetSocketAddress("192.0.2.1", 1), null, Optional.empty(), ClientSocket.Carrier.TCP);
    private static final WebSocketOffer OFFER = new WebSocketOffer(List.of("mqtt"), WebSocketOffer.Messages.TEXT);

    @Override
    @SuppressWarnings("StringConcatToTextBlock") // Its lines end in CRLF.
    public List<byte[]> seeds() {
        return List.of(
                "PROXY TCP4 198.51.100.7 ~~192.0.2.2 4000 5672\r\n".getBytes(UTF_8),
                "PROXY TCP6 ::ffff:127.0.0.1 2001:db8::2 4000 5672\r\n".getBytes(UTF_8),
                HexFormat.of().parseHex("0d0a0d0a000d0a515549540a21110010c6336407c00002020fa0162804000100"),
                ("GET /ws?a HTTP/1.1\r\nHost: a\r\nUpgrade: websocket\r\nConnection: upgrade\r\n"
                                + "Origin: http://localhost:1\r\nSec-WebSocket-Key: a\r\nSec-WebSocket-Version: 13\r\n"
                                + "Sec-WebSocket-Protocol: mqtt\r\n\r\n~~\202\201maskx~~\211\200mask~~\210\200mask")
                        .getBytes(ISO_8859_1));
    }

    @Override
    public void accept(byte[] input) {
        play(input, new EmbeddedChannel(new ProxyHeader(), new Reader()));
        EmbeddedChannel web = new EmbeddedChannel(new Reader());
        WebSocketUpgrade.expect(web.pipeline().context(Reader.class));
        play(input, web);
    }

    private static void play(byte[] input, EmbeddedChannel channel) {
        for (byte[] read : FuzzTarget.parts(input)) {
            if (read.length > 0 && channel.isOpen()) {
                channel.writeInbound(Unpooled.wrappedBuffer(read));
            }
        }
        channel.close().syncUninterruptibly();
        channel.releaseOutbound();
    }

    /** Stands where {@link Preamble} does. */
    private static final class Reader extends ChannelInboundHandlerAdapter {
        private boolean isOver;

        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            try {
                if (!isOver && message instanceof HAProxyMessage header) {
                    isOver = true;
                    assertThat(ProxyHeader.apply(header, STRANGER)
                                    .loginAddress()
                                    .isLoopbackAddress())
                            .isFalse();
                } else if (!isOver && message instanceof FullHttpRequest request) {
                    isOver = true;
                    WebSocketUpgrade.answer(context, request, OFFER);
                    WebSocketUpgrade.isFromForeignPage(request);
                }
            } catch (Exception | AssertionError finding) {
                Logger.getLogger(PreambleFuzz.class).error("what Netty has taken was not understood", finding);
            } finally {
                ReferenceCountUtil.release(message);
            }
        }

        /** Netty's refusals. */
        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable refusal) {
            var unused = context.close();
        }
    }
}
