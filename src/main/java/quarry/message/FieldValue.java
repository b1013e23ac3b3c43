package quarry.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One value of a field table, viewed in its encoding so that it keeps its wire type. Check the type, then read it. */
public final class FieldValue {
    private static final int SIZED_PREFIX_BYTES = 5;

    public static final FieldValue VOID = finish(start(FieldType.VOID));

    private final byte[] bytes;
    private final int from;
    private final int to;

    private FieldValue(byte[] bytes, int from, int to) {
        this.bytes = bytes;
        this.from = from;
        this.to = to;
    }

    public static FieldValue of(boolean value) {
        return finish(start(FieldType.BOOL).writeBit(value));
    }

    public static FieldValue of(long value) {
        return finish(start(FieldType.LONG).writeLong(value));
    }

    public static FieldValue of(double value) {
        return finish(start(FieldType.DOUBLE).writeLong(Double.doubleToLongBits(value)));
    }

    public static FieldValue of(String text) {
        return finish(start(FieldType.LONGSTR).writeLongString(text.getBytes(UTF_8)));
    }

    public static FieldValue of(ShortString text) {
        return finish(start(FieldType.LONGSTR)
                .writeInt(text.length())
                .writeBytes(text.array(), text.offset(), text.length()));
    }

    public static FieldValue of(FieldTable table) {
        return finish(start(FieldType.TABLE).writeTable(table));
    }

    public static FieldValue of(List<FieldValue> values) {
        ByteWriter elements = new ByteWriter();
        values.forEach(value -> value.writeTo(elements));
        return finish(start(FieldType.ARRAY).writeLongString(elements.finish()));
    }

    public static FieldValue binary(byte[] content) {
        return finish(start(FieldType.BINARY).writeLongString(content));
    }

    public static FieldValue timestamp(long epochSeconds) {
        return finish(start(FieldType.TIMESTAMP).writeLong(epochSeconds));
    }

    private static ByteWriter start(FieldType type) {
        return new ByteWriter().writeOctet(type.tag());
    }

    private static FieldValue finish(ByteWriter writer) {
        return new FieldValue(writer.array(), 0, writer.size());
    }

    /** Reads a value that is known to be well formed. */
    static FieldValue read(ByteReader reader) {
        int from = reader.position();
        FieldType.of(reader.readOctet()).skip(reader);
        return new FieldValue(reader.array(), from, reader.position());
    }

    void writeTo(ByteWriter writer) {
        writer.writeBytes(bytes, from, to - from);
    }

    public FieldType type() {
        return FieldType.of(bytes[from]);
    }

    public boolean asBoolean() {
        return bytes[from + 1] != 0;
    }

    /** An integer of any width, or a timestamp. */
    public long asLong() {
        int start = from + 1;
        return switch (type()) {
            case BYTE -> bytes[start];
            case UNSIGNEDBYTE -> bytes[start] & 0xFF;
            case SHORT -> (short) BigEndian.getUnsignedShort(bytes, start);
            case UNSIGNEDSHORT -> BigEndian.getUnsignedShort(bytes, start);
            case SIGNEDINT -> BigEndian.getInt(bytes, start);
            case UNSIGNEDINT -> Integer.toUnsignedLong(BigEndian.getInt(bytes, start));
            case LONG, TIMESTAMP -> BigEndian.getLong(bytes, start);
            default -> throw new IllegalStateException("not an integer: " + type());
        };
    }

    /** A number of any type. */
    public double asDouble() {
        return switch (type()) {
            case FLOAT -> Float.intBitsToFloat(BigEndian.getInt(bytes, from + 1));
            case DOUBLE -> Double.longBitsToDouble(BigEndian.getLong(bytes, from + 1));
            case DECIMAL ->
                BigDecimal.valueOf(BigEndian.getInt(bytes, from + 2), bytes[from + 1] & 0xFF)
                        .doubleValue();
            default -> (double) asLong();
        };
    }

    /** The content of a string or a byte array, and the text of anything else. */
    public byte[] asBytes() {
        if (type() != FieldType.LONGSTR && type() != FieldType.BINARY) {
            return toString().getBytes(UTF_8);
        }
        return Arrays.copyOfRange(bytes, from + SIZED_PREFIX_BYTES, to);
    }

    /** A string's content, or null if this is no string or a longer one than a name can be. */
    public @Nullable ShortString asShortString() {
        int length = to - from - SIZED_PREFIX_BYTES;
        boolean fits = type() == FieldType.LONGSTR && length <= ShortString.MAX_BYTES;
        return fits ? new ShortString(bytes, from + SIZED_PREFIX_BYTES, length) : null;
    }

    public FieldTable asTable() {
        return new FieldTable(bytes, from + SIZED_PREFIX_BYTES, to);
    }

    public List<FieldValue> asList() {
        List<FieldValue> values = new ArrayList<>();
        ByteReader reader = new ByteReader(bytes, from + SIZED_PREFIX_BYTES, to);
        while (reader.remaining() > 0) {
            values.add(read(reader));
        }
        return values;
    }

    /** Equality as RabbitMQ sees it: clients differ in the width that they give a number, so only its value counts. */
    public boolean isEquivalentTo(FieldValue other) {
        FieldType type = type();
        FieldType otherType = other.type();
        if (type.isInteger() && otherType.isInteger()) {
            return asLong() == other.asLong();
        }
        if (isFloating(type) && isFloating(otherType)) {
            return asDouble() == other.asDouble();
        }
        return equals(other);
    }

    /** A hash that equivalent values share, and that is the same in every run. */
    public int equivalenceHash() {
        FieldType type = type();
        if (type.isInteger()) {
            return Long.hashCode(asLong());
        }
        return isFloating(type) ? Double.hashCode(asDouble() + 0.0) : hashCode();
    }

    private static boolean isFloating(FieldType type) {
        return type == FieldType.FLOAT || type == FieldType.DOUBLE;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FieldValue that && Arrays.equals(bytes, from, to, that.bytes, that.from, that.to);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(Arrays.copyOfRange(bytes, from, to));
    }

    /** A string's own text, and a readable form of anything else. */
    @Override
    public String toString() {
        return switch (type()) {
            case LONGSTR, BINARY -> new String(bytes, from + SIZED_PREFIX_BYTES, to - from - SIZED_PREFIX_BYTES, UTF_8);
            case BOOL -> String.valueOf(asBoolean());
            case FLOAT, DOUBLE, DECIMAL -> String.valueOf(asDouble());
            case TABLE -> asTable().toString();
            case ARRAY -> asList().toString();
            case VOID -> "undefined";
            default -> String.valueOf(asLong());
        };
    }
}
