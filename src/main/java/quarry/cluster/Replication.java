package quarry.cluster;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import quarry.meter.Histogram;

/**
 * What this node knows of its own part in replication, without asking another.
 *
 * @param commitTimes from the submission of an entry that this node leads until it is applied here
 * @param replicas those that run
 */
public record Replication(long electionsWon, Histogram commitTimes, List<Replica> replicas) {
    /** It has a {@code lead} only if this node leads the group. */
    public record Replica(
            int group,
            long term,
            boolean knowsLeader,
            long committedIndex,
            long appliedIndex,
            long logBytes,
            @Nullable Lead lead) {}

    /**
     * What only the leader knows.
     *
     * @param current the replicas, this one among them, that run and have all but the latest entries
     * @param entriesBehind for each follower, the committed entries that it is not known to have
     */
    public record Lead(int replicas, int current, Map<String, Long> entriesBehind) {}
}
