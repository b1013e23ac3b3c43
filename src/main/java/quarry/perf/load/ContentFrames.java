package quarry.perf.load;

import quarry.amqp.wire.Frame;
import quarry.message.BigEndian;
import quarry.message.ByteWriter;

/** Writes header and body frames in place, with no message object to copy them from. */
final class ContentFrames {
    /** Class, weight and body size, which precede the properties. */
    private static final int HEADER_PREFIX_BYTES = 12;

    private ContentFrames() {}

    static void writeHeader(ByteWriter out, int channel, long bodyBytes, byte[] properties) {
        int payload = reserve(out, channel, Frame.HEADER, HEADER_PREFIX_BYTES + properties.length);
        BigEndian.putInt(out.array(), payload, Frame.BASIC_CLASS << Short.SIZE);
        BigEndian.putLong(out.array(), payload + Integer.BYTES, bodyBytes);
        System.arraycopy(properties, 0, out.array(), payload + HEADER_PREFIX_BYTES, properties.length);
    }

    /** Appends a frame for the caller to fill, and returns where its payload starts. */
    static int reserve(ByteWriter out, int channel, int type, int payloadBytes) {
        int start = out.reserve(Frame.OVERHEAD_BYTES + payloadBytes);
        byte[] bytes = out.array();
        bytes[start] = (byte) type;
        BigEndian.putShort(bytes, start + 1, channel);
        BigEndian.putInt(bytes, start + 3, payloadBytes);
        bytes[start + Frame.PREFIX_BYTES + payloadBytes] = (byte) Frame.END;
        return start + Frame.PREFIX_BYTES;
    }
}
