package quarry.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.TooLongFrameException;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketFrameDecoder;
import io.netty.util.ReferenceCountUtil;
import quarry.message.Message;

/** Makes a WebSocket look like a stream of bytes. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the socket.
final class WebSocketBytes extends ChannelDuplexHandler {
    /** Clients send a whole message, with its properties, in one frame. */
    static final int MAX_FRAME_BYTES = Message.MAX_BODY_BYTES + 1024 * 1024;

    /** Netty gathers a frame before anybody sees it, which a stranger must not be able to make expensive. */
    private static final int MAX_BYTES_BEFORE_LOGIN = 1024 * 1024;

    private final WebSocketOffer.Messages messages;

    private final Meter meter = new Meter();

    private WebSocketBytes(WebSocketOffer.Messages messages) {
        this.messages = messages;
    }

    static void insertBefore(ChannelHandlerContext context, WebSocketOffer.Messages messages) {
        ChannelPipeline pipeline = context.pipeline();
        WebSocketBytes bytes = new WebSocketBytes(messages);
        pipeline.addBefore(pipeline.context(WebSocketFrameDecoder.class).name(), null, bytes.meter)
                .addBefore(context.name(), null, bytes);
    }

    static void admit(ChannelPipeline pipeline) {
        Meter meter = pipeline.get(Meter.class);
        if (meter != null) {
            meter.allowedBytes = Long.MAX_VALUE;
        }
    }

    static int gatheredBytes(ChannelPipeline pipeline) {
        Meter meter = pipeline.get(Meter.class);
        return meter == null ? 0 : (int) (meter.receivedBytes - meter.framedBytes);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        // What came with a frame's end may belong to the next, which is too little to matter.
        meter.framedBytes = meter.receivedBytes;
        if (message instanceof CloseWebSocketFrame) {
            ReferenceCountUtil.release(message);
            context.channel().close();
        } else if (message instanceof PingWebSocketFrame ping) {
            answer(context, ping);
        } else if (message instanceof WebSocketFrame data && !(message instanceof PongWebSocketFrame)) {
            context.fireChannelRead(data.content());
        } else {
            ReferenceCountUtil.release(message);
        }
    }

    /** Answers must not pile up for a client that does not read. */
    private static void answer(ChannelHandlerContext context, PingWebSocketFrame ping) {
        if (context.channel().isWritable()) {
            context.writeAndFlush(new PongWebSocketFrame(ping.content()));
        } else {
            ping.release();
        }
    }

    @Override
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
        if (!(message instanceof ByteBuf bytes) || !bytes.isReadable()) {
            context.write(message, promise);
        } else if (messages == WebSocketOffer.Messages.TEXT && ByteBufUtil.isText(bytes, UTF_8)) {
            context.write(new TextWebSocketFrame(bytes), promise);
        } else {
            context.write(new BinaryWebSocketFrame(bytes), promise);
        }
    }

    @Override
    public void close(ChannelHandlerContext context, ChannelPromise promise) {
        if (context.channel().isActive()) {
            context.writeAndFlush(new CloseWebSocketFrame(WebSocketCloseStatus.NORMAL_CLOSURE));
        }
        context.close(promise);
    }

    /** Counts what goes into Netty's decoder. */
    private static final class Meter extends ChannelInboundHandlerAdapter {
        long allowedBytes = MAX_BYTES_BEFORE_LOGIN;
        long receivedBytes;
        long framedBytes;

        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            if (message instanceof ByteBuf bytes) {
                receivedBytes += bytes.readableBytes();
            }
            if (receivedBytes > allowedBytes) {
                ReferenceCountUtil.release(message);
                throw new TooLongFrameException("it sent too much before its login");
            }
            context.fireChannelRead(message);
        }
    }
}
