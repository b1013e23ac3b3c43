package quarry.perf.load;

import java.util.HexFormat;
import java.util.stream.IntStream;

/** Spreads bindings evenly over the queues, and keys evenly over the bindings. A key is a group and a member of it. */
record KeySpace(int queues, int groupsPerQueue, int membersPerGroup) {
    static final int DIGITS = 6;
    static final int MAX_KEYS = 1 << (4 * DIGITS);

    /** A prime above any number of keys, so that steps of this size visit every key. */
    private static final long STRIDE = 16_777_259L;

    static KeySpace of(Scenario scenario) {
        int groupsPerQueue = Math.max(1, scenario.bindings / scenario.queues);
        return new KeySpace(
                scenario.queues, groupsPerQueue, Math.max(1, scenario.keys / (groupsPerQueue * scenario.queues)));
    }

    static String text(int group) {
        return HexFormat.of().toHexDigits(group, DIGITS);
    }

    IntStream groupsOf(int queue) {
        return IntStream.range(queue * groupsPerQueue, (queue + 1) * groupsPerQueue);
    }

    long group(int queue, long id) {
        return (long) queue * groupsPerQueue + key(id) % groupsPerQueue;
    }

    long member(long id) {
        return key(id) / groupsPerQueue;
    }

    private int key(long id) {
        return Math.floorMod(id * STRIDE, groupsPerQueue * membersPerGroup);
    }
}
