package quarry.queue;

import java.nio.ByteBuffer;
import java.util.Base64;
import quarry.message.BrokerException;

/**
 * Where a message stands in the order of browsing. It does not change when other messages come and go.
 *
 * @param section counts down through the lanes that deliver, then {@link #POSTPONED} and {@link #LEAVING}
 * @param major the chunk's number, or the time at which a postponed message is due
 * @param minor the slot, or the id of a postponed message
 */
record Place(int section, long major, long minor) {
    static final int POSTPONED = 0;
    static final int LEAVING = -1;

    private static final int CURSOR_BYTES = Short.BYTES + 3 * Long.BYTES;

    static Place startOf(int section) {
        return new Place(section, 0, 0);
    }

    static Place ofCursor(String cursor, long queueId) {
        ByteBuffer fields;
        try {
            fields = ByteBuffer.wrap(Base64.getUrlDecoder().decode(cursor));
        } catch (IllegalArgumentException e) {
            throw foreignCursor();
        }
        if (fields.remaining() != CURSOR_BYTES || fields.getLong() != queueId) {
            throw foreignCursor();
        }
        Place place = new Place(fields.getShort(), fields.getLong(), fields.getLong());
        if (place.section < LEAVING || place.major < 0 || place.minor < 0) {
            throw foreignCursor();
        }
        return place;
    }

    private static BrokerException foreignCursor() {
        return BrokerException.preconditionFailed("the cursor is not from a page of this queue");
    }

    String toCursor(long queueId) {
        ByteBuffer fields = ByteBuffer.allocate(CURSOR_BYTES)
                .putLong(queueId)
                .putShort((short) section)
                .putLong(major)
                .putLong(minor);
        return Base64.getUrlEncoder().withoutPadding().encodeToString(fields.array());
    }

    Place nextSection() {
        return startOf(section - 1);
    }

    boolean isPastTheEnd() {
        return section < LEAVING;
    }
}
