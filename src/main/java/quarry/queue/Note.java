package quarry.queue;

/** What a queue remembers about one message, as a number that is zero for most. */
final class Note {
    static final int NONE = 0;

    /** The message is redelivered wherever it stands. */
    static final int REPEATED = 1;

    private static final int MAX_DELIVERY_COUNT = Integer.MAX_VALUE >>> 1;

    private Note() {}

    static int deliveryCount(int note) {
        return note >>> 1;
    }

    static int afterDelivery(int note) {
        return Math.min(deliveryCount(note) + 1, MAX_DELIVERY_COUNT) << 1 | REPEATED;
    }
}
