package quarry.net;

import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.codec.http.websocketx.WebSocketDecoderConfig;
import io.netty.handler.codec.http.websocketx.WebSocketServerHandshakeException;
import io.netty.handler.codec.http.websocketx.WebSocketServerHandshaker13;
import java.util.regex.Pattern;

/** The HTTP request that opens a WebSocket. Each method takes the context of the handler that gets the request. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the socket.
final class WebSocketUpgrade {
    private static final String PATH = "/ws";
    private static final String VERSION = "13";
    private static final Pattern LOOPBACK_ORIGIN =
            Pattern.compile("\\w+://(localhost|127(\\.\\d+){3}|\\[::1])(:\\d+)?", Pattern.CASE_INSENSITIVE);

    private WebSocketUpgrade() {}

    static void expect(ChannelHandlerContext context) {
        context.pipeline()
                .addBefore(context.name(), null, new HttpServerCodec())
                .addBefore(context.name(), null, new HttpObjectAggregator(0));
    }

    /** Returns whether bytes pass as WebSocket messages from now on. If not, the client is told and the socket closed. */
    static boolean answer(ChannelHandlerContext context, FullHttpRequest request, WebSocketOffer offer) {
        if (request.decoderResult().isFailure()) {
            return refuse(context, HttpResponseStatus.BAD_REQUEST);
        }
        if (!new QueryStringDecoder(request.uri()).rawPath().equals(PATH)) {
            return refuse(context, HttpResponseStatus.NOT_FOUND);
        }
        if (!VERSION.equals(request.headers().get(HttpHeaderNames.SEC_WEBSOCKET_VERSION))) {
            return refuse(context, HttpResponseStatus.UPGRADE_REQUIRED);
        }
        WebSocketDecoderConfig frames = WebSocketDecoderConfig.newBuilder()
                .maxFramePayloadLength(WebSocketBytes.MAX_FRAME_BYTES)
                .build();
        try {
            new WebSocketServerHandshaker13(PATH, String.join(",", offer.subprotocols()), frames)
                    .handshake(context.channel(), request);
        } catch (WebSocketServerHandshakeException e) {
            return refuse(context, HttpResponseStatus.BAD_REQUEST);
        }
        WebSocketBytes.insertBefore(context, offer.messages());
        return true;
    }

    /** Whether a browser asks on behalf of a page that is not served by its own machine. */
    static boolean isFromForeignPage(FullHttpRequest request) {
        String origin = request.headers().get(HttpHeaderNames.ORIGIN);
        return origin != null && !LOOPBACK_ORIGIN.matcher(origin).matches();
    }

    private static boolean refuse(ChannelHandlerContext context, HttpResponseStatus status) {
        FullHttpResponse response = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status);
        response.headers().set(HttpHeaderNames.SEC_WEBSOCKET_VERSION, VERSION);
        HttpUtil.setContentLength(response, 0);
        context.writeAndFlush(response).addListener(ChannelFutureListener.CLOSE);
        return false;
    }
}
