package quarry.amqp;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.handler.stream.ChunkedWriteHandler;
import org.jboss.logging.Logger;
import quarry.amqp.wire.FrameDecoder;
import quarry.amqp.wire.FrameWriter;
import quarry.broker.Loop;
import quarry.broker.report.ConnectionReport.Traffic;
import quarry.message.ByteWriter;
import quarry.message.Message;
import quarry.net.ClientSocket;

/** A connection's socket. Frames are gathered during a turn and sent at its end. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the socket, which the peer of this class hears.
final class Transport extends ChannelInboundHandlerAdapter {
    private static final Logger LOG = Logger.getLogger(Transport.class);

    /** Until the client has logged in and agreed to more. */
    private static final int HANDSHAKE_FRAME_BYTES = 16 * 1024;

    private static final int MAX_READ_BYTES = 256 * 1024;

    /** TLS hands over one record at a time. Up to this much of them is handled as one batch, as a plain read is. */
    private static final int RECORD_BATCH_BYTES = 128 * 1024;

    /** Frames go out before the turn's end once they are this many, so the client can start on them. */
    private static final int SEND_BYTES = 128 * 1024;

    /** The socket counts as full when this much is waiting beyond the kernel's buffer. */
    private static final WriteBufferWaterMark UNSENT_BYTES = new WriteBufferWaterMark(128 * 1024, 256 * 1024);

    interface Peer {
        void bytesArrived();

        void writable();

        void disconnected();
    }

    final FrameDecoder input = new FrameDecoder(HANDSHAKE_FRAME_BYTES);

    private final FrameWriter output = new FrameWriter(HANDSHAKE_FRAME_BYTES);
    private final Loop loop;
    private final Peer peer;
    private final Channel channel;
    private final ChannelHandlerContext context;
    private final ClientSocket socket;
    private final int batchBytes;
    private final Runnable flush = this::flush;
    private long receivedBytes;
    private long sentBytes;
    private int unannouncedBytes;
    private boolean flushPlanned;
    private boolean hasRead;
    private boolean hasWritten;

    Transport(Loop loop, ClientSocket socket, Peer peer) {
        this.loop = loop;
        this.peer = peer;
        this.socket = socket;
        batchBytes = socket.tls().isPresent() ? RECORD_BATCH_BYTES : 1;
        channel = socket.channel();
        channel.config()
                .setWriteBufferWaterMark(UNSENT_BYTES)
                .setRecvByteBufAllocator(new AdaptiveRecvByteBufAllocator(512, 4096, MAX_READ_BYTES));
        context = socket.attach(this);
    }

    ClientSocket socket() {
        return socket;
    }

    /** Of AMQP itself, without what TLS adds. */
    Traffic traffic() {
        return new Traffic(receivedBytes, sentBytes);
    }

    void limitFramesTo(int maxFrameBytes) {
        input.limitFramesTo(maxFrameBytes);
        output.limitFramesTo(maxFrameBytes);
    }

    @Override
    public void channelRead(ChannelHandlerContext source, Object message) {
        ByteBuf bytes = (ByteBuf) message;
        try {
            unannouncedBytes += bytes.readableBytes();
            input.append(bytes.internalNioBuffer(bytes.readerIndex(), bytes.readableBytes()));
        } finally {
            bytes.release();
        }
        if (unannouncedBytes >= batchBytes) {
            announceBytes();
        }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext source) {
        if (unannouncedBytes > 0) {
            announceBytes();
        }
    }

    private void announceBytes() {
        receivedBytes += unannouncedBytes;
        unannouncedBytes = 0;
        hasRead = true;
        peer.bytesArrived();
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext source) {
        if (channel.isWritable()) {
            // Netty may call this from inside a write.
            loop.later(peer::writable);
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext source) {
        loop.later(peer::disconnected);
        source.fireChannelInactive();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext source, Throwable cause) {
        channel.close();
    }

    void setReading(boolean reading) {
        if (reading != isReading()) {
            channel.config().setAutoRead(reading);
        }
    }

    boolean isReading() {
        return channel.config().isAutoRead();
    }

    boolean isOpen() {
        return channel.isActive();
    }

    boolean isWritable() {
        return channel.isWritable();
    }

    /** Where to write the next frames. */
    FrameWriter frames() {
        if (output.bytes().size() >= SEND_BYTES) {
            send();
        }
        if (!flushPlanned) {
            flushPlanned = true;
            loop.atTurnEnd(flush);
        }
        return output;
    }

    /** Follows a method that was written to {@link #frames}. */
    void writeContent(int channelNumber, Message message) {
        if (message.bodySize() < LargeBody.MIN_BYTES) {
            output.writeContent(channelNumber, message);
            return;
        }
        output.writeHeader(channelNumber, message);
        send();
        if (!channel.isActive()) {
            return;
        }
        if (channel.pipeline().get(ChunkedWriteHandler.class) == null) {
            channel.pipeline().addBefore(context.name(), null, new ChunkedWriteHandler());
        }
        context.writeAndFlush(new LargeBody(channelNumber, message, output.maxFrameBytes(), this::drain))
                .addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
    }

    private void flush() {
        flushPlanned = false;
        send();
    }

    private void send() {
        if (output.bytes().size() == 0 || !channel.isActive()) {
            output.bytes().clear();
            return;
        }
        hasWritten = true;
        try {
            context.writeAndFlush(drain(output), context.voidPromise());
        } catch (OutOfMemoryError e) {
            // Only the socket buffers' memory: a full heap ends the process. Closing gives some of it back.
            LOG.warnf("The connection from %s is closed: %s", socket.remote(), e.getMessage());
            context.close();
        }
    }

    private ByteBuf drain(FrameWriter frames) {
        ByteWriter bytes = frames.bytes();
        ByteBuf copy = channel.alloc().directBuffer(bytes.size()).writeBytes(bytes.array(), 0, bytes.size());
        sentBytes += bytes.size();
        bytes.clear();
        return copy;
    }

    /** It does not count as having written, so heartbeats go out at every tick. */
    void sendHeartbeat() {
        output.writeHeartbeat();
        send();
        hasWritten = false;
    }

    /** Whether anything was read since the last call. If not, the read buffer is given back. */
    boolean checkRead() {
        boolean any = hasRead;
        hasRead = false;
        if (!any) {
            input.shrink();
        }
        return any;
    }

    /** Whether anything was sent since the last call. If not, the write buffer is given back. */
    boolean checkWritten() {
        boolean any = hasWritten;
        hasWritten = false;
        if (!any) {
            output.bytes().shrink();
        }
        return any;
    }

    /** Closes once the frames so far are out. */
    void closeAfterSending() {
        send();
        channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
    }

    /** Closes without waiting for a client that does not read. */
    void abort() {
        send();
        context.close();
    }
}
