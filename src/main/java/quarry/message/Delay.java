package quarry.message;

/** The {@code x-delay} header, which asks a delayed exchange to hold a message for some milliseconds. */
public final class Delay {
    private static final String HEADER_NAME = "x-delay";
    private static final ShortString HEADER = ShortString.of(HEADER_NAME);

    private Delay() {}

    /** The delay that a message asks for, or zero. Like RabbitMQ's plugin, this reads numbers in strings too. */
    public static long millisOf(Message message) {
        FieldValue header = message.headers().get(HEADER);
        if (header == null) {
            return 0;
        }
        boolean isNumber = header.type().isNumber();
        if (!isNumber && !header.toString().matches("[-+]?\\d{1,18}")) {
            return 0;
        }
        long millis = isNumber ? (long) header.asDouble() : Long.parseLong(header.toString());
        return Math.max(0, Math.min(millis, TimeToLive.MAX_MILLIS));
    }

    /** Negates the header, as the plugin does: consumers still see the delay, and no exchange applies it again. */
    public static Message markServed(Message message) {
        return message.withHeaders(message.headers().with(HEADER_NAME, FieldValue.of(-millisOf(message))));
    }
}
