package quarry.cluster;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The nodes and the groups at one moment. */
public record ClusterStatus(String clusterId, List<Member> members, List<Group> groups) {
    public record Member(String name, String address, boolean running) {}

    /**
     * One replication group.
     *
     * @param current those replicas that run and have all but the latest entries
     * @param logBytes the size of the leader's log on disk
     */
    public record Group(
            int id, @Nullable String leader, long term, List<String> replicas, List<String> current, long logBytes) {
        public boolean keepsMajorityWithout(String node) {
            return current.stream().filter(name -> !name.equals(node)).count() > replicas.size() / 2;
        }
    }
}
