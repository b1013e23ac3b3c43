package quarry.store;

import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The store cannot be opened or trusted. The message is one line for the operator. */
public final class StoreException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final boolean isDamage;

    public StoreException(String message) {
        this(message, null, false);
    }

    /** It is damage if any of its causes is. */
    public StoreException(String message, Throwable cause) {
        this(
                message,
                cause,
                Stream.iterate(cause, Objects::nonNull, Throwable::getCause)
                        .anyMatch(each -> each instanceof StoreException known && known.isDamage));
    }

    private StoreException(String message, @Nullable Throwable cause, boolean isDamage) {
        super(message, cause);
        this.isDamage = isDamage;
    }

    public static StoreException damage(String message) {
        return new StoreException(message, null, true);
    }

    /** Whether it comes from what the files hold or lack, and not from a failing disk or a missing permission. */
    public boolean isDamage() {
        return isDamage;
    }
}
