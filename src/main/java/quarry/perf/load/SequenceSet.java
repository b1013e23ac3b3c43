package quarry.perf.load;

import java.util.BitSet;

/** The numbers seen so far out of 0, 1, 2 and so on. It takes memory only for those that came early. */
final class SequenceSet {
    private static final int REBASE_AFTER = 1 << 16;

    /** Bit {@code i} stands for {@code base + i}. Bits below {@link #firstMissing} mean nothing. */
    private BitSet early = new BitSet();

    private long base;
    private long firstMissing;
    private long size;

    /** Returns whether the number is new. */
    boolean add(long number) {
        if (number == firstMissing && size == firstMissing) {
            size = ++firstMissing;
            return true;
        }
        return number >= firstMissing && addOutOfTurn(number);
    }

    void addThrough(long last) {
        while (size > firstMissing && firstMissing <= last) {
            addOutOfTurn(firstMissing);
        }
        if (firstMissing <= last) {
            firstMissing = last + 1;
            size = firstMissing;
        }
    }

    private boolean addOutOfTurn(long number) {
        if (size == firstMissing) {
            early.clear();
            base = firstMissing;
        } else if (firstMissing - base >= REBASE_AFTER) {
            early = early.get(indexOf(firstMissing), early.length());
            base = firstMissing;
        }
        if (early.get(indexOf(number))) {
            return false;
        }
        early.set(indexOf(number));
        size++;
        firstMissing = base + early.nextClearBit(indexOf(firstMissing));
        return true;
    }

    private int indexOf(long number) {
        return Math.toIntExact(number - base);
    }

    long size() {
        return size;
    }

    long firstMissing() {
        return firstMissing;
    }
}
