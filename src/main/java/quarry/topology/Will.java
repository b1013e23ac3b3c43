package quarry.topology;

import quarry.message.Message;

/** What the broker publishes for a client that goes without a goodbye, unless it is back within the delay. */
public record Will(Message message, boolean retained, long delayMillis) {
    Will withDelayOfAtMost(long millis) {
        return new Will(message, retained, Math.min(delayMillis, millis));
    }

    static Will read(Fields fields) {
        return new Will(fields.message("message"), fields.flag("retained"), fields.number("delay"));
    }

    Fields addTo(Fields fields) {
        return fields.with("message", message).with("retained", retained).with("delay", delayMillis);
    }
}
