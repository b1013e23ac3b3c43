package quarry.message;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The types of a field table's values, with the tags that RabbitMQ and its clients use. */
public enum FieldType {
    BOOL('t', 1),
    BYTE('b', 1),
    UNSIGNEDBYTE('B', 1),
    SHORT('s', 2),
    UNSIGNEDSHORT('u', 2),
    SIGNEDINT('I', 4),
    UNSIGNEDINT('i', 4),
    LONG('l', 8),
    FLOAT('f', 4),
    DOUBLE('d', 8),
    DECIMAL('D', 5),
    TIMESTAMP('T', 8),
    VOID('V', 0),
    LONGSTR('S', FieldType.SIZED),
    BINARY('x', FieldType.SIZED),
    ARRAY('A', FieldType.SIZED),
    TABLE('F', FieldType.SIZED);

    /** The width of a value that starts with its own 32-bit length. */
    private static final int SIZED = -1;

    private static final @Nullable FieldType[] BY_TAG = new FieldType[256];

    static {
        for (FieldType type : values()) {
            BY_TAG[type.tag] = type;
        }
        // The specification's tag for a signed 64-bit integer, which some clients send.
        BY_TAG['L'] = LONG;
    }

    private final char tag;
    private final int widthBytes;

    FieldType(char tag, int widthBytes) {
        this.tag = tag;
        this.widthBytes = widthBytes;
    }

    static FieldType of(int tag) {
        FieldType type = BY_TAG[tag & 0xFF];
        if (type == null) {
            throw new BrokerException(ReplyCode.FRAME_ERROR, "unknown field type " + (tag & 0xFF) + " in a table");
        }
        return type;
    }

    public int tag() {
        return tag;
    }

    /** Steps over one value of this type, whose tag has been read. */
    void skip(ByteReader reader) {
        reader.skip(widthBytes == SIZED ? reader.readInt() : widthBytes);
    }

    public boolean isInteger() {
        return switch (this) {
            case BYTE, UNSIGNEDBYTE, SHORT, UNSIGNEDSHORT, SIGNEDINT, UNSIGNEDINT, LONG -> true;
            default -> false;
        };
    }

    public boolean isNumber() {
        return isInteger() || this == FLOAT || this == DOUBLE || this == DECIMAL;
    }

    /** The name that RabbitMQ's error texts use. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
