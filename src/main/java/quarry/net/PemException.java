package quarry.net;

/** A certificate or key that cannot be used. The message names the file and the cause, and quotes none of its text. */
public final class PemException extends RuntimeException {
    PemException(String message) {
        super(message);
    }
}
