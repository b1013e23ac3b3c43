package quarry.message;

import java.util.Arrays;

/** Writes AMQP's data types into an array that grows as needed. */
public final class ByteWriter {
    private static final int DEFAULT_CAPACITY_BYTES = 64;

    private byte[] bytes;
    private int size;

    public ByteWriter() {
        this(DEFAULT_CAPACITY_BYTES);
    }

    public ByteWriter(int capacity) {
        bytes = new byte[capacity];
    }

    /** The backing array, valid until the next write. */
    public byte[] array() {
        return bytes;
    }

    public int size() {
        return size;
    }

    public void clear() {
        size = 0;
    }

    /** Gives back the memory that a burst made this writer take. */
    public void shrink() {
        bytes = Arrays.copyOf(bytes, size);
    }

    /** What was written. The array is not copied if it is exactly full, so nothing may be written afterwards. */
    public byte[] finish() {
        return size == bytes.length ? bytes : Arrays.copyOf(bytes, size);
    }

    /** Appends {@code length} bytes for the caller to fill through {@link #array}, and returns where they start. */
    public int reserve(int length) {
        int start = size;
        if (length > bytes.length - start) {
            bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(start, length), bytes.length * 2));
        }
        size = start + length;
        return start;
    }

    public ByteWriter writeOctet(int value) {
        int start = reserve(1);
        bytes[start] = (byte) value;
        return this;
    }

    public ByteWriter writeBit(boolean value) {
        return writeOctet(value ? 1 : 0);
    }

    public ByteWriter writeShort(int value) {
        int start = reserve(2);
        BigEndian.putShort(bytes, start, value);
        return this;
    }

    public ByteWriter writeInt(int value) {
        int start = reserve(4);
        BigEndian.putInt(bytes, start, value);
        return this;
    }

    public ByteWriter writeLong(long value) {
        int start = reserve(8);
        BigEndian.putLong(bytes, start, value);
        return this;
    }

    public ByteWriter writeBytes(byte[] source) {
        return writeBytes(source, 0, source.length);
    }

    public ByteWriter writeBytes(byte[] source, int offset, int length) {
        int start = reserve(length);
        System.arraycopy(source, offset, bytes, start, length);
        return this;
    }

    /** Without its length. */
    public ByteWriter writeBytes(ShortString text) {
        return writeBytes(text.array(), text.offset(), text.length());
    }

    public ByteWriter writeLongString(byte[] text) {
        return writeInt(text.length).writeBytes(text);
    }

    public ByteWriter writeShortString(ShortString text) {
        return writeOctet(text.length()).writeBytes(text);
    }

    /** Writes a short string as UTF-8. */
    public ByteWriter writeText(String text) {
        return writeShortString(ShortString.of(text));
    }

    public ByteWriter writeTable(FieldTable table) {
        table.writeTo(this);
        return this;
    }
}
