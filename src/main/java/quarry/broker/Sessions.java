package quarry.broker;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** What the sessions of one loop share. */
final class Sessions {
    final Loop loop;

    /** What they have published and their queues have yet to answer. */
    long unansweredBytes;

    /** Those that have a client id, by their own ids. */
    final Long2ObjectMap<Session> named = new Long2ObjectOpenHashMap<>(0);

    private final int loopCount;
    private final Set<PublishCredit> heldByAlarm = new LinkedHashSet<>();
    private long lastId;

    Sessions(Loop loop, int loopCount) {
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

    void holdUntilAlarmsClear(PublishCredit credit) {
        heldByAlarm.add(credit);
    }

    void forget(PublishCredit credit) {
        heldByAlarm.remove(credit);
    }

    void alarmsCleared() {
        List<PublishCredit> held = List.copyOf(heldByAlarm);
        heldByAlarm.clear();
        held.forEach(PublishCredit::alarmsCleared);
    }
}
