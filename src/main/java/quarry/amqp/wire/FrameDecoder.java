package quarry.amqp.wire;

import java.util.Arrays;
import quarry.message.BigEndian;
import quarry.message.BrokerException;
import quarry.message.ByteReader;
import quarry.message.ReadBuffer;
import quarry.message.ReplyCode;

/** Cuts the bytes of a socket into frames. The current frame is valid until more bytes are appended. */
public final class FrameDecoder extends ReadBuffer {
    private final ByteReader payload = new ByteReader(buffer);
    private int frameStart;
    private int maxFrameBytes;

    public FrameDecoder(int maxFrameBytes) {
        this.maxFrameBytes = maxFrameBytes;
    }

    public void limitFramesTo(int maxFrameBytes) {
        this.maxFrameBytes = maxFrameBytes;
    }

    @Override
    public void shrink() {
        super.shrink();
        payload.reset(buffer, 0, 0);
    }

    /** Takes bytes that are not a frame, such as the protocol header. */
    public byte[] take(int length) {
        position += length;
        return Arrays.copyOfRange(buffer, position - length, position);
    }

    /** Moves to the next frame, if all of it has arrived. After a {@code FRAME_ERROR} the stream cannot be read on. */
    public boolean next() {
        if (end - position < Frame.PREFIX_BYTES) {
            return false;
        }
        frameStart = position;
        long size = Integer.toUnsignedLong(BigEndian.getInt(buffer, position + 3));
        // Like RabbitMQ, tolerate clients that take the limit to be the payload's.
        if (size > maxFrameBytes) {
            throw malformed("{frame_too_large," + size + "," + (maxFrameBytes - Frame.OVERHEAD_BYTES) + "}");
        }
        if (end - position < Frame.OVERHEAD_BYTES + size) {
            return false;
        }
        int payloadStart = position + Frame.PREFIX_BYTES;
        int payloadEnd = payloadStart + (int) size;
        int marker = buffer[payloadEnd] & 0xFF;
        if (marker != Frame.END) {
            throw malformed("{invalid_frame_end_marker," + marker + "}");
        }
        payload.reset(buffer, payloadStart, payloadEnd);
        position = payloadEnd + 1;
        return true;
    }

    /** Puts the current frame back, so that {@link #next} finds it again. */
    public void unread() {
        position = frameStart;
    }

    public int type() {
        return buffer[frameStart] & 0xFF;
    }

    public int channel() {
        return BigEndian.getUnsignedShort(buffer, frameStart + 1);
    }

    public ByteReader payload() {
        return payload;
    }

    private BrokerException malformed(String cause) {
        return new BrokerException(ReplyCode.FRAME_ERROR, "type " + type() + ", channel " + channel() + ": " + cause);
    }
}
