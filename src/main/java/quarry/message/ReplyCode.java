package quarry.message;

/** AMQP's reply codes. Other protocols translate them into their own errors. */
public enum ReplyCode {
    REPLY_SUCCESS(200),
    NO_ROUTE(312),
    CONNECTION_FORCED(320),
    ACCESS_REFUSED(403),
    NOT_FOUND(404),
    RESOURCE_LOCKED(405),
    PRECONDITION_FAILED(406),
    FRAME_ERROR(501),
    SYNTAX_ERROR(502),
    COMMAND_INVALID(503),
    CHANNEL_ERROR(504),
    UNEXPECTED_FRAME(505),
    RESOURCE_ERROR(506),
    NOT_ALLOWED(530),
    NOT_IMPLEMENTED(540),
    INTERNAL_ERROR(541);

    private final int number;

    ReplyCode(int number) {
        this.number = number;
    }

    public int number() {
        return number;
    }

    /** Whether the error spares the connection and ends only the channel that caused it. */
    public boolean isChannelError() {
        return number >= 400 && number < 500;
    }
}
