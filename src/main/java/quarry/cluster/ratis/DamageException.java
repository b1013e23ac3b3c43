package quarry.cluster.ratis;

import java.io.IOException;

/** A member's files no longer hold all that it has promised to remember. */
final class DamageException extends IOException {
    private static final long serialVersionUID = 1;

    DamageException(String message) {
        super(message);
    }
}
