package quarry.broker;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import quarry.message.BrokerException;

/**
 * The deliveries that a channel's client has yet to settle, in the order of their tags. Settling one in the middle
 * leaves a hole, and holes are squeezed out when the arrays are full, so one old delivery does not make them grow.
 */
final class UnackedDeliveries {
    private static final int MIN_CAPACITY = 16;

    interface Visitor {
        void visit(long tag, DeliverySource source, long position, long deliveredAtMillis);
    }

    record Delivery(long tag, DeliverySource source, long position, long deliveredAtMillis) {}

    private long[] tags = {};
    private long[] positions = {};
    private long[] times = {};
    private @Nullable DeliverySource[] sources = {};
    private int first;
    private int end;
    private int count;

    int size() {
        return count;
    }

    boolean isEmpty() {
        return count == 0;
    }

    /** The tag must be higher than all that are here. */
    void add(long tag, DeliverySource source, long position, long deliveredAtMillis) {
        if (end == tags.length) {
            squeeze();
        }
        tags[end] = tag;
        positions[end] = position;
        times[end] = deliveredAtMillis;
        sources[end++] = source;
        count++;
    }

    private void squeeze() {
        int kept = 0;
        for (int i = first; i < end; i++) {
            if (sources[i] != null) {
                tags[kept] = tags[i];
                positions[kept] = positions[i];
                times[kept] = times[i];
                sources[kept++] = sources[i];
            }
        }
        Arrays.fill(sources, kept, end, null);
        first = 0;
        end = kept;
        if (kept * 2 >= tags.length || kept * 64L < tags.length) {
            int capacity = Math.max(MIN_CAPACITY, kept * 3);
            tags = Arrays.copyOf(tags, capacity);
            positions = Arrays.copyOf(positions, capacity);
            times = Arrays.copyOf(times, capacity);
            sources = Arrays.copyOf(sources, capacity);
        }
    }

    void remove(long tag, Visitor removed) {
        int index = indexOf(tag);
        removeRange(index, index + 1, removed);
    }

    void removeUpTo(long tag, Visitor removed) {
        removeRange(first, indexOf(tag) + 1, removed);
    }

    void removeAll(Visitor removed) {
        removeRange(first, end, removed);
    }

    private int indexOf(long tag) {
        int index = first < end && tags[first] == tag ? first : Arrays.binarySearch(tags, first, end, tag);
        if (index < 0 || sources[index] == null) {
            throw BrokerException.preconditionFailed("unknown delivery tag " + Long.toUnsignedString(tag));
        }
        return index;
    }

    private void removeRange(int from, int to, Visitor removed) {
        for (int i = from; i < to; i++) {
            DeliverySource source = sources[i];
            if (source != null) {
                sources[i] = null;
                count--;
                removed.visit(tags[i], source, positions[i], times[i]);
            }
        }
        while (first < end && sources[first] == null) {
            first++;
        }
        if (first == end) {
            first = 0;
            end = 0;
        }
    }

    /** Puts deliveries back, wherever their tags belong. */
    void restore(List<Delivery> restored) {
        List<Delivery> all = new ArrayList<>(restored);
        removeAll((tag, source, position, time) -> all.add(new Delivery(tag, source, position, time)));
        all.sort(Comparator.comparingLong(Delivery::tag));
        all.forEach(one -> add(one.tag, one.source, one.position, one.deliveredAtMillis));
    }

    /** Visits the deliveries made by some time, and returns the time of the next one, or {@link Long#MAX_VALUE}. */
    long forEachDeliveredBy(long epochMillis, Visitor visitor) {
        for (int i = first; i < end; i++) {
            DeliverySource source = sources[i];
            if (source != null) {
                if (times[i] > epochMillis) {
                    return times[i];
                }
                visitor.visit(tags[i], source, positions[i], times[i]);
            }
        }
        return Long.MAX_VALUE;
    }
}
