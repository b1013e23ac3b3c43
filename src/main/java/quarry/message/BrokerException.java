package quarry.message;

/** A refusal of something that a client asked for. Its text follows RabbitMQ's, because clients match on it. */
public final class BrokerException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final ReplyCode code;
    private final String reason;

    public BrokerException(ReplyCode code, String reason) {
        super(code + " - " + reason, null, false, false);
        this.code = code;
        this.reason = reason;
    }

    public static BrokerException preconditionFailed(String reason) {
        return new BrokerException(ReplyCode.PRECONDITION_FAILED, reason);
    }

    public ReplyCode code() {
        return code;
    }

    public String reason() {
        return reason;
    }
}
