package quarry.store;

import java.util.ArrayList;
import java.util.List;

/** Changes that are stored together or not at all, in the order that they were added. */
public final class Batch {
    /** Receives a batch's changes. */
    public interface Target<E extends Exception> {
        void put(Family family, byte[] key, byte[] value) throws E;

        void delete(Family family, byte[] key) throws E;

        void deleteRange(Family family, byte[] from, byte[] to) throws E;
    }

    private enum Kind {
        PUT,
        DELETE,
        DELETE_RANGE
    }

    private static final class Change {
        final Kind kind;
        final Family family;
        final byte[] key;
        final byte[] operand;

        Change(Kind kind, Family family, byte[] key, byte[] operand) {
            this.kind = kind;
            this.family = family;
            this.key = key;
            this.operand = operand;
        }
    }

    private final List<Change> changes = new ArrayList<>();
    private long valueBytes;
    private boolean needsSync;

    public void put(Family family, byte[] key, byte[] value) {
        changes.add(new Change(Kind.PUT, family, key, value));
        valueBytes += value.length;
    }

    public void delete(Family family, byte[] key) {
        changes.add(new Change(Kind.DELETE, family, key, key));
    }

    /** Deletes from {@code from} up to, but without, {@code to}. Many of these slow every read: keep them rare. */
    public void deleteRange(Family family, byte[] from, byte[] to) {
        changes.add(new Change(Kind.DELETE_RANGE, family, from, to));
    }

    /** Someone will be promised that this batch, and so every earlier one, survives a power cut. */
    public void requireSync() {
        needsSync = true;
    }

    /** Moves all that this batch holds to the end of another. */
    public void drainTo(Batch other) {
        other.changes.addAll(changes);
        other.needsSync |= needsSync;
        other.valueBytes += valueBytes;
        changes.clear();
        valueBytes = 0;
        needsSync = false;
    }

    public boolean needsSync() {
        return needsSync;
    }

    public long valueBytes() {
        return valueBytes;
    }

    public boolean isEmpty() {
        return changes.isEmpty();
    }

    public <E extends Exception> void applyTo(Target<E> target) throws E {
        for (Change change : changes) {
            switch (change.kind) {
                case PUT -> target.put(change.family, change.key, change.operand);
                case DELETE -> target.delete(change.family, change.key);
                case DELETE_RANGE -> target.deleteRange(change.family, change.key, change.operand);
            }
        }
    }
}
