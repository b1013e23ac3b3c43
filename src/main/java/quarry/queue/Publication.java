package quarry.queue;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import quarry.message.Message;

/**
 * Messages on their way into one queue, answered as a whole. The answer is both the confirm and the sender's credit. It
 * comes when each message is <em>safe</em>: synced, not meant for the disk, or already dealt with by a consumer.
 *
 * <p>The sender fills it and then gives it up to the queue's thread.
 */
public final class Publication {
    /** Decides what a full queue does, and whether duplicates are looked for. */
    public enum Origin {
        /** Refused by a full queue. */
        CLIENT,
        /** Already committed, so taken even by a full queue. */
        TRANSACTION,
        /** Waits for room in a full queue. */
        DEAD_LETTER,
        /** Confirmed long ago, and must not hold up other queues' messages, so taken even by a full queue. */
        DELAY
    }

    final Origin origin;
    final List<Message> messages = new ArrayList<>();
    private Runnable onSafe = () -> {};
    private int size;
    private long memoryBytes;
    private IntList refused = IntList.of();

    /** Whether a crash may have made the sender repeat these messages. */
    boolean repeated;

    /** Runs in the same write as the messages. */
    @Nullable
    Runnable onAdmitted;

    /** How many messages the queue has dealt with. */
    int admitted;

    /** The reasons why this is not safe yet. Its admission is the first. */
    private int holds = 1;

    private boolean answered;
    private long arrivedAtNanos;

    public Publication(Origin origin) {
        this.origin = origin;
    }

    /** For the queue's owner. {@code onSafe} runs once, on the queue's thread, and must not call the queue. */
    public void arrive(long nowNanos, Runnable onSafe) {
        this.arrivedAtNanos = nowNanos;
        this.onSafe = onSafe;
    }

    public long arrivedAtNanos() {
        return arrivedAtNanos;
    }

    public void add(Message message) {
        messages.add(message);
        size++;
        memoryBytes += message.memoryBytes();
    }

    /** Makes the queue deliver these messages as redelivered. */
    public void markRepeated() {
        repeated = true;
    }

    /** Another for the same messages, made before this one is given to a queue. */
    public Publication copy() {
        Publication copy = new Publication(origin);
        copy.messages.addAll(messages);
        copy.size = size;
        copy.memoryBytes = memoryBytes;
        copy.repeated = repeated;
        return copy;
    }

    public Origin origin() {
        return origin;
    }

    /** Until a queue has taken them. */
    public List<Message> messages() {
        return messages;
    }

    public boolean isRepeated() {
        return repeated;
    }

    public int size() {
        return size;
    }

    public long memoryBytes() {
        return memoryBytes;
    }

    public static long unansweredBytesOf(Collection<Publication> publications) {
        long bytes = 0;
        for (Publication publication : publications) {
            bytes += publication.answered ? 0 : publication.memoryBytes;
        }
        return bytes;
    }

    /** The indexes of the messages that a full queue refused. */
    public IntList refused() {
        return refused;
    }

    public void refuse(int index) {
        if (refused.isEmpty()) {
            refused = new IntArrayList();
        }
        refused.add(index);
    }

    void hold() {
        holds++;
    }

    void release() {
        if (--holds == 0) {
            answer();
        }
    }

    public boolean isAnswered() {
        return answered;
    }

    /** Also for a queue that is deleted: the messages would have gone with it. */
    public void answer() {
        if (!answered) {
            answered = true;
            onSafe.run();
        }
    }
}
