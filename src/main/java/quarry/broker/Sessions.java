package quarry.broker;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import quarry.broker.loop.Loop;
import quarry.broker.memory.HeapShares;
import quarry.queue.Subscriber;

/** What the sessions of one loop share. */
final class Sessions {
    private static final long MAX_BUSY_BYTES = 16 * 1024 * 1024;
    private static final int MIN_WINDOW_BYTES = 32 * 1024;

    final Loop loop;

    /** What they have published and their queues have yet to answer. */
    long unansweredBytes;

    /** Those that have a client id, by their own ids. */
    final Long2ObjectMap<Session> named = new Long2ObjectOpenHashMap<>(0);

    int consumerCount;

    private final int loopCount;
    private final long maxUnansweredBytes;
    private final long bytesForWindows;
    private final Set<PublishCredit> heldByOthers = new LinkedHashSet<>();
    private final Set<PublishCredit> heldByAlarm = new LinkedHashSet<>();
    private long lastId;

    Sessions(Loop loop, int loopCount, HeapShares heap) {
        this.maxUnansweredBytes = heap.forUnansweredPublishes() / loopCount;
        this.bytesForWindows = heap.forDeliveryWindows() / loopCount;
        this.loop = loop;
        this.loopCount = loopCount;
        // A random start keeps them apart from those of other nodes and earlier runs.
        this.lastId = ThreadLocalRandom.current().nextLong(Long.MAX_VALUE / 2 / loopCount) * loopCount + loop.index();
    }

    /** A positive number that no loop has given out before, and whose remainder tells this loop. */
    long nextId() {
        lastId += loopCount;
        return lastId;
    }

    /** How much may be on its way to each consumer. All of them may stop reading at the same moment. */
    int windowBytes() {
        return (int)
                Math.max(MIN_WINDOW_BYTES, Math.min(bytesForWindows / (consumerCount + 1), Subscriber.WINDOW_BYTES));
    }

    /** Whether each session gets only one socket read at a time. */
    boolean areBusy() {
        return unansweredBytes >= Math.min(MAX_BUSY_BYTES, maxUnansweredBytes / 2);
    }

    /** Whether even a session that waits for no answer must not publish a large message. */
    boolean areSaturated() {
        return unansweredBytes >= maxUnansweredBytes;
    }

    void holdUntilAnswered(PublishCredit credit) {
        heldByOthers.add(credit);
    }

    /** Lets those go on who have waited the longest. */
    void answered() {
        while (!heldByOthers.isEmpty() && !areSaturated()) {
            PublishCredit first = heldByOthers.iterator().next();
            heldByOthers.remove(first);
            first.resumeIfPossible();
        }
    }

    void holdUntilAlarmsClear(PublishCredit credit) {
        heldByAlarm.add(credit);
    }

    void forget(PublishCredit credit) {
        heldByAlarm.remove(credit);
        heldByOthers.remove(credit);
    }

    void alarmsCleared() {
        List<PublishCredit> held = List.copyOf(heldByAlarm);
        heldByAlarm.clear();
        held.forEach(PublishCredit::alarmsCleared);
    }
}
