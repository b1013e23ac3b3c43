package quarry.queue;

import java.util.Locale;

/** Why a message leaves its queue for an exchange. */
public enum Departure {
    REJECTED(1),
    EXPIRED(2),
    MAXLEN(3),
    DELIVERY_LIMIT(4),
    /** Not a death: a delayed message's time has come. */
    DUE(5);

    private static final Departure[] ALL = values();

    /** Stored with the message, so it never changes. */
    final int code;

    Departure(int code) {
        this.code = code;
    }

    static Departure ofCode(int code) {
        return ALL[code - 1];
    }

    /** The word in an {@code x-death} header. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
