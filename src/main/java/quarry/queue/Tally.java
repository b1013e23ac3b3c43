package quarry.queue;

import org.jspecify.annotations.Nullable;

/** Counts messages and the bytes of their bodies, and passes every change on to a total. */
final class Tally {
    private final @Nullable Tally total;
    private long count;
    private long bytes;

    Tally(@Nullable Tally total) {
        this.total = total;
    }

    void add(long messages, long bodyBytes) {
        count += messages;
        bytes += bodyBytes;
        if (total != null) {
            total.count += messages;
            total.bytes += bodyBytes;
        }
    }

    void clear() {
        add(-count, -bytes);
    }

    long count() {
        return count;
    }

    long bytes() {
        return bytes;
    }
}
