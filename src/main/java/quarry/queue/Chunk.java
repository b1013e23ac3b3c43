package quarry.queue;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import quarry.message.Message;

/**
 * Up to 64 consecutive messages of a lane: the unit that is written, read and deleted. The state of all its slots fits
 * in two words. A message is <em>ready</em>, <em>held</em> by a consumer, or <em>settled</em> and gone.
 */
final class Chunk implements Comparable<Chunk> {
    static final int MAX_MESSAGES = Long.SIZE;

    /** A chunk takes no more messages beyond this, which bounds what one read brings in for one message. */
    static final int FULL_BYTES = 64 * 1024;

    /** What a chunk costs the heap beside its messages. */
    static final int OVERHEAD_BYTES = 256;

    final int lane;
    final long number;

    /** Changes only before the chunk is stored, and only to true. */
    boolean persistent;

    /** The slots that are ready or held. */
    long unsettled;

    long ready;

    /** Whether the store has this chunk. From then on it takes no more messages. */
    boolean stored;

    /** Whether the store has a ledger for it. */
    boolean hasLedger;

    /** Whether the stored ledger is out of date. */
    boolean changed;

    /** When {@link Expiry} looks at it next. */
    long sweepAtMillis = QueueCore.NEVER;

    /** Its time in the stored expiry index. */
    long indexedAtMillis = QueueCore.NEVER;

    /** Whether any message has a time to live of its own. */
    boolean expires;

    private int size;
    private int appendedBytes;
    private int memoryBytes;
    private @Nullable Message @Nullable [] messages;

    /** Takes the place of the messages while they are paged out, because the queue's byte counts need it. */
    private int @Nullable [] bodySizes;

    private int @Nullable [] notes;

    /** For each slot, who waits for it to be written or settled. */
    private @Nullable Publication @Nullable [] publications;

    Chunk(int lane, long number, boolean persistent, int capacity) {
        this.lane = lane;
        this.number = number;
        this.persistent = persistent;
        this.messages = new Message[capacity];
    }

    static int firstOf(long slots) {
        return Long.numberOfTrailingZeros(slots);
    }

    long position(int slot) {
        return Position.of(lane, number, slot);
    }

    long held() {
        return unsettled & ~ready;
    }

    boolean isHeld(int slot) {
        return (held() & 1L << slot) != 0;
    }

    boolean isReady(int slot) {
        return (ready & 1L << slot) != 0;
    }

    boolean takes(boolean persistentMessage) {
        return persistent == persistentMessage
                && !stored
                && unsettled != 0
                && size < MAX_MESSAGES
                && appendedBytes < FULL_BYTES;
    }

    int append(Message message) {
        int slot = size;
        if (slot == messages().length) {
            messages = Arrays.copyOf(messages(), Math.min(slot * 4, MAX_MESSAGES));
        }
        put(slot, message);
        appendedBytes += message.storedBytes();
        return slot;
    }

    void put(int slot, Message message) {
        messages()[slot] = message;
        size = slot + 1;
        memoryBytes += message.memoryBytes();
        unsettled |= 1L << slot;
        ready |= 1L << slot;
    }

    /** Forgets a message, and lets its publisher know. */
    void settle(int slot) {
        unsettled &= ~(1L << slot);
        if (messages != null) {
            memoryBytes -= message(slot).memoryBytes();
            messages[slot] = null;
        }
        Publication waiting = publication(slot);
        if (waiting != null) {
            waiting.release();
        }
    }

    Message message(int slot) {
        return Objects.requireNonNull(messages()[slot]);
    }

    private @Nullable Message[] messages() {
        return Objects.requireNonNull(messages, "the chunk is paged out");
    }

    int bodySize(int slot) {
        return bodySizes != null ? bodySizes[slot] : message(slot).bodySize();
    }

    int size() {
        return size;
    }

    /** What paging this chunk out would free. */
    int memoryBytes() {
        return messages == null ? 0 : OVERHEAD_BYTES + memoryBytes;
    }

    boolean hasNotes() {
        return notes != null;
    }

    int note(int slot) {
        return notes == null || slot >= notes.length ? Note.NONE : notes[slot];
    }

    void setNote(int slot, int note) {
        if (notes == null || slot >= notes.length) {
            int length = messages == null ? size : messages.length;
            notes = notes == null ? new int[length] : Arrays.copyOf(notes, length);
        }
        notes[slot] = note;
    }

    @Nullable
    Publication publication(int slot) {
        return publications == null || slot >= publications.length ? null : publications[slot];
    }

    /** Keeps a publication from being answered until the slot is settled or written. */
    void setPublication(int slot, Publication publication) {
        if (publications == null || slot >= publications.length) {
            int length = messages().length;
            publications = publications == null ? new Publication[length] : Arrays.copyOf(publications, length);
        }
        publications[slot] = publication;
        publication.hold();
    }

    void forgetPublications() {
        publications = null;
    }

    boolean isPagedOut() {
        return messages == null;
    }

    void pageOut() {
        int[] sizes = new int[size];
        for (long slots = unsettled; slots != 0; slots &= slots - 1) {
            sizes[firstOf(slots)] = bodySize(firstOf(slots));
        }
        bodySizes = sizes;
        publications = null;
        messages = null;
        memoryBytes = 0;
    }

    /** Takes the messages back from a copy that was read from the store. */
    void pageIn(Chunk copy) {
        Message[] restored = new Message[size];
        for (long slots = unsettled; slots != 0; slots &= slots - 1) {
            Message message = copy.message(firstOf(slots));
            restored[firstOf(slots)] = message;
            memoryBytes += message.memoryBytes();
        }
        messages = restored;
        bodySizes = null;
    }

    /** The slots, messages and notes as they are now, for another thread to look at. */
    Chunk copy() {
        Chunk copy = new Chunk(lane, number, persistent, 0);
        copy.size = size;
        copy.unsettled = unsettled;
        copy.ready = ready;
        copy.messages = messages == null ? null : messages.clone();
        copy.notes = notes == null ? null : notes.clone();
        return copy;
    }

    /** The order within a lane. */
    @Override
    public int compareTo(Chunk other) {
        return Long.compare(number, other.number);
    }
}
