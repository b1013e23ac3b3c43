package quarry.topology;

import quarry.message.Message;

/** What the broker publishes for a client that goes without a goodbye, unless it is back within the delay. */
public record Will(Message message, boolean retained, long delayMillis, Author author) {
    /** A user who is not {@code stored} has rights that were fixed at the login. */
    public record Author(String user, boolean stored, String connection) {}

    Will withDelayOfAtMost(long millis) {
        return new Will(message, retained, Math.min(delayMillis, millis), author);
    }

    static Will read(Fields fields) {
        Author author = new Author(fields.text("user"), fields.flag("stored"), fields.text("connection"));
        return new Will(fields.message("message"), fields.flag("retained"), fields.number("delay"), author);
    }

    Fields addTo(Fields fields) {
        return fields.with("message", message)
                .with("retained", retained)
                .with("delay", delayMillis)
                .with("user", author.user)
                .with("stored", author.stored)
                .with("connection", author.connection);
    }
}
