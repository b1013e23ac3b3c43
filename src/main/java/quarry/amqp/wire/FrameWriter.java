package quarry.amqp.wire;

import quarry.message.BigEndian;
import quarry.message.ByteWriter;
import quarry.message.Message;

/** Gathers frames for one socket. */
public final class FrameWriter {
    private final ByteWriter bytes;
    private int maxFrameBytes;
    private int payloadStart;

    public FrameWriter(int maxFrameBytes) {
        this(new ByteWriter(0), maxFrameBytes);
    }

    public FrameWriter(ByteWriter bytes, int maxFrameBytes) {
        this.bytes = bytes;
        this.maxFrameBytes = maxFrameBytes;
    }

    public void limitFramesTo(int maxFrameBytes) {
        this.maxFrameBytes = maxFrameBytes;
    }

    public int maxFrameBytes() {
        return maxFrameBytes;
    }

    /** The frames so far. Whoever sends them clears it. */
    public ByteWriter bytes() {
        return bytes;
    }

    /** Starts a method frame: write its arguments to the result, then call {@link #endFrame}. */
    public ByteWriter startMethod(int channel, Method method) {
        return startFrame(Frame.METHOD, channel).writeInt(method.classId() << Short.SIZE | method.methodId());
    }

    public void endFrame() {
        BigEndian.putInt(bytes.array(), payloadStart - Integer.BYTES, bytes.size() - payloadStart);
        bytes.writeOctet(Frame.END);
    }

    /** Writes a method that has no arguments. */
    public void writeMethod(int channel, Method method) {
        startMethod(channel, method);
        endFrame();
    }

    public void writeHeartbeat() {
        startFrame(Frame.HEARTBEAT, 0);
        endFrame();
    }

    /** Writes the header frame and the body frames that follow a method which carries a message. */
    public void writeContent(int channel, Message message) {
        writeHeader(channel, message);
        for (int written = 0; written < message.bodySize(); ) {
            written += writeBodyFrame(channel, message, written);
        }
    }

    public void writeHeader(int channel, Message message) {
        int propertiesOffset = message.propertiesOffset();
        startFrame(Frame.HEADER, channel)
                .writeInt(Frame.BASIC_CLASS << Short.SIZE)
                .writeLong(message.bodySize())
                .writeBytes(message.bytes(), propertiesOffset, message.bodyOffset() - propertiesOffset);
        endFrame();
    }

    /** Writes as much of the body from {@code from} on as fits in a frame, and returns how much that is. */
    public int writeBodyFrame(int channel, Message message, int from) {
        int length = Math.min(maxFrameBytes - Frame.OVERHEAD_BYTES, message.bodySize() - from);
        startFrame(Frame.BODY, channel).writeBytes(message.bytes(), message.bodyOffset() + from, length);
        endFrame();
        return length;
    }

    private ByteWriter startFrame(int type, int channel) {
        int start = bytes.reserve(Frame.PREFIX_BYTES);
        byte[] array = bytes.array();
        array[start] = (byte) type;
        BigEndian.putShort(array, start + 1, channel);
        payloadStart = start + Frame.PREFIX_BYTES;
        return bytes;
    }
}
