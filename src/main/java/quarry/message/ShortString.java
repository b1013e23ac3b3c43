package quarry.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Up to 255 bytes, such as a routing key, viewed where they lie. They need not be UTF-8. The ordering keeps hash maps
 * fast when a client picks colliding keys.
 */
public final class ShortString implements Comparable<ShortString> {
    public static final int MAX_BYTES = 255;
    public static final ShortString EMPTY = of("");

    private final byte[] bytes;
    private final int offset;
    private final int length;

    public ShortString(byte[] bytes, int offset, int length) {
        this.bytes = bytes;
        this.offset = offset;
        this.length = length;
    }

    public static ShortString of(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        if (bytes.length > MAX_BYTES) {
            throw BrokerException.preconditionFailed("a name or key is longer than " + MAX_BYTES + " bytes");
        }
        return new ShortString(bytes, 0, bytes.length);
    }

    /** The start of a text that may be too long, cut between two characters. */
    public static ShortString abbreviating(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        if (bytes.length <= MAX_BYTES) {
            return new ShortString(bytes, 0, bytes.length);
        }
        int length = MAX_BYTES - "...".length();
        while ((bytes[length] & 0xC0) == 0x80) {
            length--;
        }
        return of(new String(bytes, 0, length, UTF_8) + "...");
    }

    /** The string whose length prefix is at {@code offset}. */
    static ShortString at(byte[] bytes, int offset) {
        return new ShortString(bytes, offset + 1, bytes[offset] & 0xFF);
    }

    public int length() {
        return length;
    }

    public byte byteAt(int index) {
        return bytes[offset + index];
    }

    public ShortString slice(int from, int to) {
        return new ShortString(bytes, offset + from, to - from);
    }

    /** An equal string that does not keep the surrounding message alive. */
    public ShortString copy() {
        return new ShortString(toBytes(), 0, length);
    }

    public byte[] toBytes() {
        return Arrays.copyOfRange(bytes, offset, offset + length);
    }

    byte[] array() {
        return bytes;
    }

    int offset() {
        return offset;
    }

    @Override
    public int compareTo(ShortString other) {
        return Arrays.compareUnsigned(
                bytes, offset, offset + length, other.bytes, other.offset, other.offset + other.length);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ShortString that
                && Arrays.equals(bytes, offset, offset + length, that.bytes, that.offset, that.offset + that.length);
    }

    @Override
    public int hashCode() {
        int hash = 0;
        for (int i = offset; i < offset + length; i++) {
            hash = 31 * hash + bytes[i];
        }
        return hash;
    }

    @Override
    public String toString() {
        return new String(bytes, offset, length, UTF_8);
    }
}
