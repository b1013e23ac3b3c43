package quarry.mqtt.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import quarry.message.BrokerException;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;
import quarry.message.ReplyCode;

/** MQTT's data types. */
public final class Wire {
    public static final int MAX_STRING_BYTES = 0xFFFF;
    static final int MAX_VARIABLE_INTEGER_BYTES = 4;

    private Wire() {}

    public static int readVariableInteger(ByteReader in) {
        int value = 0;
        for (int i = 0; i < MAX_VARIABLE_INTEGER_BYTES; i++) {
            int digit = in.readOctet();
            value |= (digit & 0x7F) << (7 * i);
            if (digit < 0x80) {
                return value;
            }
        }
        throw new BrokerException(ReplyCode.FRAME_ERROR, "a length has more than four bytes");
    }

    public static ByteWriter writeVariableInteger(ByteWriter out, int value) {
        int rest = value;
        for (; rest >= 0x80; rest >>>= 7) {
            out.writeOctet(rest | 0x80);
        }
        return out.writeOctet(rest);
    }

    public static int sizeOfVariableInteger(int value) {
        return 1 + (Integer.SIZE - 1 - Integer.numberOfLeadingZeros(value | 1)) / 7;
    }

    public static byte[] readBinary(ByteReader in) {
        return in.readBytes(in.readShort());
    }

    public static ByteWriter writeBinary(ByteWriter out, byte[] bytes) {
        return out.writeShort(bytes.length).writeBytes(bytes);
    }

    public static String readString(ByteReader in) {
        byte[] bytes = readBinary(in);
        if (!isString(bytes)) {
            throw new BrokerException(ReplyCode.FRAME_ERROR, "a string is not UTF-8, or holds NUL");
        }
        return new String(bytes, UTF_8);
    }

    /** Clients must close the connection at a string that is not. */
    public static boolean isString(byte[] bytes) {
        boolean isAscii = true;
        for (byte one : bytes) {
            if (one == 0) {
                return false;
            }
            isAscii &= one > 0;
        }
        return bytes.length <= MAX_STRING_BYTES
                && (isAscii || ByteBufUtil.isText(Unpooled.wrappedBuffer(bytes), UTF_8));
    }
}
