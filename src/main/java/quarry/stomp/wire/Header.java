package quarry.stomp.wire;

import java.util.Locale;
import org.jspecify.annotations.Nullable;
import quarry.message.ShortString;

/** The headers that mean something to the broker, queue arguments aside. */
public enum Header {
    ACCEPT_VERSION,
    ACK,
    AMQP_MESSAGE_ID,
    APP_ID,
    AUTO_DELETE,
    CONTENT_ENCODING,
    CONTENT_LENGTH,
    CONTENT_TYPE,
    CORRELATION_ID,
    DESTINATION,
    DURABLE,
    EXCLUSIVE,
    EXPIRATION,
    HEART_BEAT,
    HOST,
    ID,
    LOGIN,
    MESSAGE,
    MESSAGE_ID,
    PASSCODE,
    PERSISTENT,
    PREFETCH_COUNT,
    PRIORITY,
    RECEIPT,
    RECEIPT_ID,
    REDELIVERED,
    REPLY_TO,
    REQUEUE,
    SERVER,
    SESSION,
    SUBSCRIPTION,
    TIMESTAMP,
    TRANSACTION,
    TYPE,
    USER_ID,
    VERSION,
    X_QUEUE_NAME;

    static final Vocabulary<Header> ALL = new Vocabulary<>(values());

    public static @Nullable Header named(ShortString name) {
        return ALL.find(name);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
