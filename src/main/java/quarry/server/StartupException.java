package quarry.server;

/** A reason not to start that the user can put right. The message is all that they see. */
final class StartupException extends RuntimeException {
    StartupException(String message) {
        super(message);
    }
}
