package quarry.cluster.link;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.EventLoop;
import io.netty.channel.SimpleChannelInboundHandler;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;
import quarry.cluster.ClusterException;
import quarry.cluster.Link;

/** Messages behind a 32-bit length, and pings. The first message each way is the greeting, which no listener sees. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write or close ends in channelInactive.
final class NettyLink extends SimpleChannelInboundHandler<ByteBuf> implements Link {
    private static final Logger LOG = Logger.getLogger(NettyLink.class);

    /** Room for the largest transaction. */
    static final int MAX_MESSAGE_BYTES = 160 * 1024 * 1024;

    private static final int PING = -1;
    private static final long TICK_MILLIS = 500;

    /** Silence is counted in ticks and not by the clock, so that a pause of this process is not blamed on the peer. */
    private static final int MAX_SILENT_TICKS = 6;

    final CompletableFuture<byte[]> greeting = new CompletableFuture<>();

    private final Channel channel;
    private final Queue<byte[]> unheard = new ArrayDeque<>();
    private String peer = "";
    private @Nullable Listener listener;
    private @Nullable Future<?> ticks;
    private int silentTicks;
    private boolean sentSinceTick;
    private boolean closed;

    private int nextLength;
    private int nextLengthBytes;
    private byte @Nullable [] incoming;
    private int filled;

    NettyLink(Channel channel) {
        this.channel = channel;
    }

    Channel channel() {
        return channel;
    }

    /** The greetings are over, and the channel is on the loop where it stays. */
    void establish(String peerName) {
        peer = peerName;
        if (!closed) {
            ticks = loop().scheduleWithFixedDelay(this::tick, TICK_MILLIS, TICK_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    private void tick() {
        if (++silentTicks > MAX_SILENT_TICKS) {
            close();
        } else if (!sentSinceTick) {
            channel.writeAndFlush(Unpooled.copyInt(PING));
        }
        sentSinceTick = false;
    }

    @Override
    public String peer() {
        return peer;
    }

    @Override
    public EventLoop loop() {
        return channel.eventLoop();
    }

    @Override
    public void listen(Listener newListener) {
        listener = newListener;
        if (closed) {
            loop().execute(newListener::closed);
        }
        while (!unheard.isEmpty()) {
            newListener.received(unheard.remove());
        }
    }

    @Override
    public void send(byte[] bytes, int offset, int length) {
        checkSize(length);
        write(channel.alloc()
                .heapBuffer(Integer.BYTES + length)
                .writeInt(length)
                .writeBytes(bytes, offset, length));
    }

    void send(byte[] message) {
        send(message, 0, message.length);
    }

    /** Sends two messages in one go, and keeps the arrays instead of copying them. */
    void sendPair(byte[] first, byte[] second) {
        checkSize(second.length);
        channel.write(channel.alloc()
                .heapBuffer()
                .writeInt(first.length)
                .writeBytes(first)
                .writeInt(second.length));
        write(Unpooled.wrappedBuffer(second));
    }

    private static void checkSize(int length) {
        if (length < 0 || length > MAX_MESSAGE_BYTES) {
            throw new ClusterException(
                    Integer.toUnsignedString(length) + " bytes are more than nodes send each other at once");
        }
    }

    private void write(ByteBuf bytes) {
        sentSinceTick = true;
        channel.writeAndFlush(bytes);
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
        silentTicks = 0;
        while (bytes.isReadable() && !closed) {
            if (incoming == null) {
                readLength(bytes);
            }
            if (incoming != null) {
                fill(incoming, bytes);
            }
        }
    }

    private void readLength(ByteBuf bytes) {
        nextLength = nextLength << Byte.SIZE | bytes.readUnsignedByte();
        if (++nextLengthBytes < Integer.BYTES) {
            return;
        }
        nextLengthBytes = 0;
        if (nextLength != PING) {
            checkSize(nextLength);
            incoming = new byte[nextLength];
            filled = 0;
        }
    }

    private void fill(byte[] message, ByteBuf bytes) {
        int count = Math.min(message.length - filled, bytes.readableBytes());
        bytes.readBytes(message, filled, count);
        filled += count;
        if (filled < message.length) {
            return;
        }
        incoming = null;
        if (listener != null) {
            listener.received(message);
        } else if (!greeting.complete(message)) {
            unheard.add(message);
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        if (failure.getCause() instanceof SSLException refusal) {
            greeting.completeExceptionally(new ClusterException(
                    "the two nodes do not share a secret or a certificate authority (" + refusal.getMessage() + ")"));
        } else if (!(failure instanceof IOException)) {
            LOG.error("The link to node " + peer + " failed", failure);
        }
        close();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        close();
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        unheard.clear();
        channel.close();
        greeting.completeExceptionally(new ClusterException("the connection was closed"));
        if (ticks != null) {
            ticks.cancel(false);
        }
        if (listener != null) {
            loop().execute(listener::closed);
        }
    }
}
