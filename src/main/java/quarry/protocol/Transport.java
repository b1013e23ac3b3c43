package quarry.protocol;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.handler.stream.ChunkedInput;
import io.netty.handler.stream.ChunkedStream;
import io.netty.handler.stream.ChunkedWriteHandler;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;
import quarry.broker.loop.Loop;
import quarry.broker.memory.ClientMemory;
import quarry.broker.report.ConnectionReport.Traffic;
import quarry.message.ByteWriter;
import quarry.message.LogText;
import quarry.message.Message;
import quarry.net.ClientSocket;

/** A connection's socket. Frames are gathered during a turn and sent at its end. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the socket, which the peer of this class hears.
public final class Transport extends ChannelInboundHandlerAdapter {
    private static final Logger LOG = Logger.getLogger(Transport.class);

    /** How long a client may take nothing of a large body while others wait for its memory. */
    private static final long STALL_SECONDS = 5;

    private static final int PIECE_BYTES = 128 * 1024;

    /** TLS and WebSocket hand over one record at a time. Up to this much of them is handled as one batch, as a plain read is. */
    private static final int RECORD_BATCH_BYTES = 128 * 1024;

    /** Frames go out before the turn's end once they are this many, so the client can start on them. */
    private static final int SEND_BYTES = 128 * 1024;

    /** The socket counts as full when this much is waiting beyond the kernel's buffer. */
    private static final WriteBufferWaterMark UNSENT_BYTES = new WriteBufferWaterMark(128 * 1024, 256 * 1024);

    /** For a client that falls behind while many others have. */
    private static final WriteBufferWaterMark FEW_UNSENT_BYTES = new WriteBufferWaterMark(8 * 1024, 16 * 1024);

    private final ByteWriter output = new ByteWriter(0);
    private final Loop loop;
    private final Conversation peer;
    private final Channel channel;
    private final ChannelHandlerContext context;
    private final ClientSocket socket;
    private final ClientMemory memory;
    private final int batchBytes;
    private final Deque<ChunkedInput<ByteBuf>> streams = new ArrayDeque<>(0);
    private final Runnable flush = this::flush;
    private long receivedBytes;
    private long sentBytes;
    private long unsentBytes;
    private long streamedBytes;
    private boolean watchesStreams;
    private int unannouncedBytes;
    private boolean flushPlanned;
    private boolean unflushed;
    private boolean hasRead;
    private boolean hasWritten;

    Transport(Conversation peer, ClientSocket socket, ClientMemory memory) {
        this.loop = peer.loop;
        this.memory = memory;
        this.peer = peer;
        this.socket = socket;
        batchBytes = socket.tls().isPresent() || socket.isWebSocket() ? RECORD_BATCH_BYTES : 1;
        channel = socket.channel();
        channel.config().setWriteBufferWaterMark(UNSENT_BYTES);
        context = socket.attach(this);
    }

    public ClientSocket socket() {
        return socket;
    }

    /** Of the protocol itself, without what TLS and WebSocket add. */
    Traffic traffic() {
        return new Traffic(receivedBytes, sentBytes);
    }

    @Override
    public void channelRead(ChannelHandlerContext source, Object message) {
        ByteBuf bytes = (ByteBuf) message;
        try {
            unannouncedBytes += bytes.readableBytes();
            peer.input().append(bytes.internalNioBuffer(bytes.readerIndex(), bytes.readableBytes()));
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
        } else {
            peer.footprint.afterRead(peer.input());
        }
    }

    private void announceBytes() {
        receivedBytes += unannouncedBytes;
        unannouncedBytes = 0;
        hasRead = true;
        try {
            peer.bytesArrived();
        } catch (RuntimeException | StackOverflowError fault) {
            // Netty would pass it to exceptionCaught, where it looks like a socket that broke.
            peer.logged(fault);
            channel.close();
        }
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
        if (!(cause instanceof IOException)) {
            LOG.warn(LogText.of(peer + " is closed after " + cause.getClass().getName()));
        }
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

    public boolean isWritable() {
        return channel.isWritable();
    }

    /** Where to write the next frame. It is always the same writer, but must be asked for anew to be sent. */
    public ByteWriter output() {
        if (output.size() >= SEND_BYTES) {
            send();
        }
        if (!flushPlanned) {
            flushPlanned = true;
            loop.atTurnEnd(flush);
        }
        return output;
    }

    /** Continues a frame with bytes that never change. */
    public void writeBody(byte[] bytes, int offset, int length) {
        if (length < Message.LARGE_BODY_BYTES) {
            output.writeBytes(bytes, offset, length);
        } else {
            stream(bytes, length, new ChunkedStream(new ByteArrayInputStream(bytes, offset, length), PIECE_BYTES));
        }
    }

    /** Over WebSocket, makes the bytes so far a message of their own, for clients that expect one frame in each. */
    public void endMessage() {
        output();
        if (socket.isWebSocket() && output.size() > 0) {
            write();
        }
    }

    /** Follows the frames so far with more, which are made from {@code source} as the socket takes them. */
    public void stream(byte[] source, int length, ChunkedInput<ByteBuf> pieces) {
        sentBytes += length;
        send();
        if (!channel.isActive()) {
            return;
        }
        if (channel.pipeline().get(ChunkedWriteHandler.class) == null) {
            channel.pipeline().addBefore(context.name(), null, new ChunkedWriteHandler());
        }
        peer.footprint.outgoing.share(source);
        streams.add(pieces);
        context.writeAndFlush(pieces)
                .addListener(done -> {
                    streams.remove(pieces);
                    streamedBytes += length;
                    peer.footprint.outgoing.unshare(source);
                })
                .addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
        if (!watchesStreams) {
            watchStreams();
        }
    }

    private void watchStreams() {
        watchesStreams = !streams.isEmpty();
        if (watchesStreams) {
            long before = progress();
            loop.schedule(STALL_SECONDS, TimeUnit.SECONDS, () -> {
                if (!streams.isEmpty() && progress() == before && memory.isFullOfBodies()) {
                    peer.readsTooLittle(peer.footprint.outgoing.refusal());
                }
                watchStreams();
            });
        }
    }

    private long progress() {
        return streamedBytes + streams.element().progress();
    }

    private void flush() {
        flushPlanned = false;
        send();
        peer.footprint.afterTurn(output);
    }

    private void send() {
        write();
        if (unflushed) {
            unflushed = false;
            context.flush();
            peer.footprint.setUnsent(unsentBytes);
            if (unsentBytes > 0) {
                channel.config().setWriteBufferWaterMark(memory.isTight() ? FEW_UNSENT_BYTES : UNSENT_BYTES);
            }
        }
    }

    private void write() {
        if (output.size() == 0 || !channel.isActive()) {
            output.clear();
            return;
        }
        hasWritten = true;
        unflushed = true;
        try {
            int size = output.size();
            ByteBuf bytes = drain();
            unsentBytes += size;
            context.write(bytes).addListener(done -> written(size, done.isSuccess()));
        } catch (OutOfMemoryError e) {
            // Only the socket buffers' memory: a full heap ends the process. Closing gives some of it back.
            LOG.warnf("The connection from %s is closed: %s", socket.remote(), e.getMessage());
            context.close();
        }
    }

    private void written(int size, boolean succeeded) {
        unsentBytes -= size;
        if (peer.footprint.outgoing.bytes() > 0) {
            peer.footprint.setUnsent(unsentBytes);
        }
        if (!succeeded) {
            context.close();
        }
    }

    private ByteBuf drain() {
        ByteBuf copy = channel.alloc().directBuffer(output.size()).writeBytes(output.array(), 0, output.size());
        sentBytes += output.size();
        output.clear();
        return copy;
    }

    /** A heartbeat does not count as having written, so that one goes out at every tick. */
    void sendUncounted() {
        send();
        hasWritten = false;
    }

    /** Whether anything was read since the last call. */
    boolean checkRead() {
        boolean any = hasRead;
        hasRead = false;
        return any;
    }

    /** Whether anything was sent since the last call. If not, the write buffer is given back. */
    boolean checkWritten() {
        boolean any = hasWritten;
        hasWritten = false;
        if (!any) {
            output.shrink();
            peer.footprint.afterTurn(output);
        }
        return any;
    }

    /** Closes once the frames so far are out. */
    public void closeAfterSending() {
        send();
        channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
    }

    /** Closes without waiting for a client that does not read. */
    void abort() {
        send();
        context.close();
    }
}
