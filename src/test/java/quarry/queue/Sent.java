package quarry.queue;

import quarry.message.BigEndian;
import quarry.message.Message;
import quarry.message.Messages;
import quarry.message.Property;
import quarry.message.ShortString;

/** A published message as plain values. Its body starts with its id. */
record Sent(
        int id,
        long atMillis,
        boolean persistent,
        int priority,
        int size,
        Long ttlMillis,
        String key,
        long delayMillis) {
    static Sent plain(int id, boolean persistent) {
        return new Sent(id, 0, persistent, 0, Integer.BYTES, null, null, 0);
    }

    static int idOf(Message message) {
        return BigEndian.getInt(message.bytes(), message.bodyOffset());
    }

    Message message() {
        byte[] body = new byte[size];
        BigEndian.putInt(body, 0, id);
        Message message = Messages.of(persistent, priority, body, atMillis);
        if (ttlMillis != null) {
            message = message.withText(Property.EXPIRATION, ShortString.of(ttlMillis.toString()));
        }
        if (key != null) {
            message = message.withText(Property.MESSAGE_ID, ShortString.of(key));
        }
        return delayMillis == 0 ? message : message.withHeaders(Messages.table("x-delay", delayMillis));
    }

    boolean survivesRestartIn(QueueSettings settings) {
        return persistent || settings.type() != QueueType.CLASSIC;
    }

    int priorityIn(QueueSettings settings) {
        return settings.type() == QueueType.QUORUM
                ? (priority >= 5 ? 1 : 0)
                : Math.min(priority, settings.maxPriority());
    }
}
