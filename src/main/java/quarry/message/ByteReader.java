package quarry.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;

/** Reads AMQP's data types from a part of an array. Reading past its end is a {@code FRAME_ERROR}. */
public final class ByteReader {
    private byte[] bytes;
    private int position;
    private int end;

    public ByteReader(byte[] bytes) {
        this(bytes, 0, bytes.length);
    }

    public ByteReader(byte[] bytes, int from, int to) {
        this.bytes = bytes;
        this.position = from;
        this.end = to;
    }

    /** Points this reader at other bytes, so that a stream of frames needs only one reader. */
    public void reset(byte[] bytes, int from, int to) {
        this.bytes = bytes;
        this.position = from;
        this.end = to;
    }

    public byte[] array() {
        return bytes;
    }

    public int position() {
        return position;
    }

    public int remaining() {
        return end - position;
    }

    public void expectEnd() {
        if (position != end) {
            throw new BrokerException(ReplyCode.FRAME_ERROR, "a frame is longer than its fields");
        }
    }

    /** Steps over {@code length} bytes and returns where they start. */
    public int skip(int length) {
        int start = position;
        if (length < 0 || length > end - start) {
            throw new BrokerException(ReplyCode.FRAME_ERROR, "a field runs past the end of its frame or table");
        }
        position = start + length;
        return start;
    }

    public int readOctet() {
        return bytes[skip(1)] & 0xFF;
    }

    public int readShort() {
        return BigEndian.getUnsignedShort(bytes, skip(2));
    }

    public int readInt() {
        return BigEndian.getInt(bytes, skip(4));
    }

    public long readLong() {
        return BigEndian.getLong(bytes, skip(8));
    }

    public byte[] readBytes(int length) {
        int start = skip(length);
        return Arrays.copyOfRange(bytes, start, start + length);
    }

    public byte[] readRest() {
        return readBytes(remaining());
    }

    public byte[] readLongString() {
        return readBytes(readInt());
    }

    public ShortString readShortString() {
        byte[] text = readBytes(readOctet());
        return new ShortString(text, 0, text.length);
    }

    /** Reads a short string as UTF-8. */
    public String readText() {
        int length = readOctet();
        try {
            return UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(bytes, skip(length), length))
                    .toString();
        } catch (CharacterCodingException e) {
            throw new BrokerException(ReplyCode.FRAME_ERROR, "Malformed UTF-8 in shortstr");
        }
    }

    /** Reads an octet as an index into {@code choices}. */
    public <T> T readChoice(T[] choices) {
        int index = readOctet();
        if (index >= choices.length) {
            throw new BrokerException(ReplyCode.FRAME_ERROR, "a field has the unknown code " + index);
        }
        return choices[index];
    }

    /** Reads a short string as a constant's name. */
    public <E extends Enum<E>> E readConstant(Class<E> type) {
        String name = readText();
        try {
            return Enum.valueOf(type, name);
        } catch (IllegalArgumentException e) {
            throw new BrokerException(
                    ReplyCode.FRAME_ERROR, "a field has the unknown value '" + LogText.of(name) + "'");
        }
    }

    public FieldTable readTable() {
        return FieldTable.parse(readLongString());
    }

    /** Reads a 32-bit length and returns a reader of that many following bytes. */
    public ByteReader readSized() {
        int length = readInt();
        int start = skip(length);
        return new ByteReader(bytes, start, start + length);
    }
}
