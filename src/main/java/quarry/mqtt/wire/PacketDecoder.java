package quarry.mqtt.wire;

import java.util.Arrays;
import quarry.message.ByteReader;
import quarry.message.ReadBuffer;

/** Cuts the bytes of a socket into packets. The current packet is valid until more bytes are appended. */
public class PacketDecoder extends ReadBuffer {
    private final ByteReader content = new ByteReader(buffer);
    private int start;

    /** Moves to the next packet, if all of it has arrived. */
    public final boolean next() {
        start = position;
        if (!hasFixedHeader()) {
            return false;
        }
        content.reset(buffer, start + 1, end);
        int length = Wire.readVariableInteger(content);
        int size = content.position() - start + length;
        announced(size);
        if (length > content.remaining()) {
            return false;
        }
        position = start + size;
        content.reset(buffer, content.position(), position);
        return true;
    }

    /** May refuse a packet, of which no more than the {@link #firstByte} and the size need have arrived. */
    protected void announced(int size) {}

    private boolean hasFixedHeader() {
        for (int i = 1; i < bufferedBytes(); i++) {
            if (buffer[start + i] >= 0 || i == Wire.MAX_VARIABLE_INTEGER_BYTES) {
                return true;
            }
        }
        return false;
    }

    /** Puts the current packet back, so that {@link #next} finds it again. */
    public final void unread() {
        position = start;
    }

    public final int firstByte() {
        return buffer[start] & 0xFF;
    }

    /** What follows the fixed header. */
    public final ByteReader content() {
        return content;
    }

    public final byte[] whole() {
        return Arrays.copyOfRange(buffer, start, position);
    }

    @Override
    public final void shrink() {
        super.shrink();
        content.reset(buffer, 0, 0);
    }
}
