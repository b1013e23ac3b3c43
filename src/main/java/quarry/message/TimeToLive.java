package quarry.message;

/** The rules for a time to live, which a message's {@code expiration} and a queue's arguments share. */
public final class TimeToLive {
    /** Ten years, as on RabbitMQ. It also keeps every deadline far from overflow. */
    public static final long MAX_MILLIS = 315_360_000_000L;

    private TimeToLive() {}

    static long parse(ShortString expiration) {
        String text = expiration.toString();
        long millis;
        try {
            millis = Long.parseLong(text);
        } catch (NumberFormatException e) {
            String leftover = text.replaceFirst("^[-+]?\\d+", "");
            throw invalid(text, leftover.equals(text) ? "no_integer" : "{leftover_string,\"" + leftover + "\"}");
        }
        if (millis < 0) {
            throw invalid(text, "{value_negative," + millis + "}");
        }
        if (millis > MAX_MILLIS) {
            throw invalid(text, "{value_too_large," + millis + "}");
        }
        return millis;
    }

    private static BrokerException invalid(String text, String cause) {
        return BrokerException.preconditionFailed("invalid expiration '" + text + "': " + cause);
    }
}
