package quarry.amqp;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.stream.ChunkedInput;
import quarry.amqp.wire.FrameWriter;
import quarry.message.ByteWriter;
import quarry.message.Message;

/** A body whose frames are made only as the socket takes them, so that its consumers share it instead of copying it. */
final class LargeBody implements ChunkedInput<ByteBuf> {
    private final int channel;
    private final Message message;
    private final FrameWriter frames;
    private int sentBytes;

    LargeBody(int channel, Message message, int maxFrameBytes) {
        this.channel = channel;
        this.message = message;
        this.frames = new FrameWriter(maxFrameBytes);
    }

    @Override
    public ByteBuf readChunk(ByteBufAllocator allocator) {
        sentBytes += frames.writeBodyFrame(channel, message, sentBytes);
        ByteWriter frame = frames.bytes();
        ByteBuf copy = allocator.directBuffer(frame.size()).writeBytes(frame.array(), 0, frame.size());
        frame.clear();
        return copy;
    }

    @Deprecated
    @Override
    @SuppressWarnings("InlineMeSuggester")
    public ByteBuf readChunk(ChannelHandlerContext context) {
        return readChunk(context.alloc());
    }

    @Override
    public boolean isEndOfInput() {
        return sentBytes == length();
    }

    @Override
    public long length() {
        return message.bodySize();
    }

    @Override
    public long progress() {
        return sentBytes;
    }

    @Override
    public void close() {}
}
