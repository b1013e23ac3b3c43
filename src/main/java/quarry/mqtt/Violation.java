package quarry.mqtt;

/** A client's breach of the protocol or of a limit, with the code that MQTT has for it. */
final class Violation extends RuntimeException {
    final Reason reason;

    Violation(Reason reason, String cause) {
        super(cause, null, false, false);
        this.reason = reason;
    }
}
