package quarry.queue;

import quarry.message.Message;

/** A consumer as its queue sees it: how much more it may be sent. */
public final class Subscriber {
    /** The most that may be on its way to a consumer's socket. Beyond that, a slow reader's messages stay in the queue. */
    public static final int WINDOW_BYTES = 256 * 1024;

    public enum Acknowledgement {
        AUTOMATIC,
        MANUAL
    }

    public enum Access {
        SHARED,
        EXCLUSIVE
    }

    /** A prefetch of zero is unlimited. */
    public record Options(Acknowledgement acknowledgement, int prefetch, int priority, Access access) {}

    /** Where a subscriber's messages go. No method may call back into the queue before it returns. */
    public interface Sink {
        void deliver(long position, Message message, boolean redelivered);

        /** Asks for room in a prefetch limit that is shared with other queues' consumers. */
        void requestSlots(int wanted);

        void returnSlots(int unused);
    }

    final long id;
    final Options options;
    final Sink sink;
    int unacknowledged;
    long creditBytes = WINDOW_BYTES;

    /** Whether each delivery needs a slot of a shared limit. */
    boolean needsSlots;

    int slots;
    boolean askedForSlots;

    /** Its place in the round robin, while it is in line. */
    long turn;

    boolean inLine;

    public Subscriber(long id, Options options, Sink sink) {
        this.id = id;
        this.options = options;
        this.sink = sink;
    }

    /** How many more it could take, slots aside. */
    int room() {
        if (creditBytes <= 0) {
            return 0;
        }
        return options.prefetch == 0 ? Integer.MAX_VALUE : options.prefetch - unacknowledged;
    }

    boolean canTake() {
        return room() > 0 && (!needsSlots || slots > 0);
    }

    void charge(Message message) {
        creditBytes -= message.memoryBytes();
        if (options.acknowledgement == Acknowledgement.MANUAL) {
            unacknowledged++;
            if (needsSlots) {
                slots--;
            }
        }
    }
}
