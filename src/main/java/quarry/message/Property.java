package quarry.message;

/** The properties of a message, in the order of their flags and of their values on the wire. */
public enum Property {
    CONTENT_TYPE(15),
    CONTENT_ENCODING(14),
    HEADERS(13),
    DELIVERY_MODE(12),
    PRIORITY(11),
    CORRELATION_ID(10),
    REPLY_TO(9),
    EXPIRATION(8),
    MESSAGE_ID(7),
    TIMESTAMP(6),
    TYPE(5),
    USER_ID(4),
    APP_ID(3),
    CLUSTER_ID(2);

    /** The flags that stand for a property. The two lowest bits do not. */
    public static final int ALL_FLAGS = 0xFFFC;

    private static final Property[] IN_ORDER = values();

    private final int flag;

    Property(int bit) {
        flag = 1 << bit;
    }

    /** The first property among some flags. */
    public static Property firstOf(int flags) {
        return IN_ORDER[Integer.numberOfLeadingZeros(flags) - Short.SIZE];
    }

    public int flag() {
        return flag;
    }

    /** Steps over this property's value. */
    public void skip(ByteReader reader) {
        reader.skip(
                switch (this) {
                    case HEADERS -> reader.readInt();
                    case DELIVERY_MODE, PRIORITY -> 1;
                    case TIMESTAMP -> Long.BYTES;
                    default -> reader.readOctet();
                });
    }
}
