package quarry.amqp.wire;

import quarry.message.BigEndian;
import quarry.message.ByteWriter;
import quarry.message.Message;

/** Gathers frames for one socket. */
public final class FrameWriter {
    private final ByteWriter bytes = new ByteWriter(0);
    private int maxFrameBytes;
    private int payloadStart;

    public FrameWriter(int maxFrameBytes) {
        this.maxFrameBytes = maxFrameBytes;
    }

    public void limitFramesTo(int maxFrameBytes) {
        this.maxFrameBytes = maxFrameBytes;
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

    /**
     * Writes the header frame and the body frames that follow a method which carries a message. {@code betweenBodyFrames}
     * may send what there is, so that a large message is never held here whole.
     */
    public void writeContent(int channel, Message message, Runnable betweenBodyFrames) {
        byte[] source = message.bytes();
        int bodyOffset = message.bodyOffset();
        startFrame(Frame.HEADER, channel)
                .writeInt(Frame.BASIC_CLASS << Short.SIZE)
                .writeLong(message.bodySize())
                .writeBytes(source, message.propertiesOffset(), bodyOffset - message.propertiesOffset());
        endFrame();

        int maxPayloadBytes = maxFrameBytes - Frame.OVERHEAD_BYTES;
        for (int offset = bodyOffset; offset < source.length; offset += maxPayloadBytes) {
            if (offset > bodyOffset) {
                betweenBodyFrames.run();
            }
            startFrame(Frame.BODY, channel)
                    .writeBytes(source, offset, Math.min(maxPayloadBytes, source.length - offset));
            endFrame();
        }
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
