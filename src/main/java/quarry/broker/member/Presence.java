package quarry.broker.member;

import java.util.List;
import java.util.Map;
import java.util.Set;
import quarry.broker.Alarms;
import quarry.topology.Limits;

/**
 * What a node tells the others about itself, whenever it changes and a few times a second.
 *
 * @param version that of the definitions which its sessions go by
 * @param serving by group, including that of the queues which are not replicated
 */
public record Presence(
        long version, Map<Integer, Serving> serving, Set<Alarms.Resource> alarms, List<Count> counts, boolean leaving) {
    /** A tenure that takes commands. */
    record Serving(String node, long term, long epoch) {}

    public record Count(Limits.Setting of, long count) {}
}
