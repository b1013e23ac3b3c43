package quarry.prometheus;

import java.util.Optional;
import quarry.broker.member.ClusterControl;
import quarry.cluster.Replication;

/** The node's part in its cluster. What holds for a whole group comes from its leader alone. */
final class ClusterSeries {
    private ClusterSeries() {}

    static void write(Page page, Optional<ClusterControl> cluster) {
        page.gauge(
                "quarry_cluster_members",
                "Nodes of the cluster, whether they run or not",
                cluster.map(control -> control.members().size()).orElse(1));
        page.gauge(
                "rabbitmq_unreachable_cluster_peers_count",
                "Other nodes that this one is out of touch with",
                cluster.map(ClusterSeries::unreachableCount).orElse(0L));
        cluster.map(ClusterControl::replication).ifPresent(replication -> {
            page.counter("quarry_raft_elections_won_total", "Elections that this node won", replication.electionsWon());
            page.histogram(
                    "quarry_raft_commit_seconds",
                    "Time until an entry is synced on a majority and applied here",
                    replication.commitTimes());
            replication.replicas().forEach(replica -> writeReplica(page.with("group", replica.group()), replica));
        });
    }

    private static long unreachableCount(ClusterControl cluster) {
        return cluster.members().stream()
                .filter(name -> !cluster.isInTouch(name))
                .count();
    }

    private static void writeReplica(Page page, Replication.Replica replica) {
        page.gauge("quarry_raft_term", "A group's term, which each election raises", replica.term());
        page.flag("quarry_raft_has_leader", "Whether this node knows a group's leader", replica.knowsLeader());
        page.flag("quarry_raft_is_leader", "Whether this node leads a group", replica.lead() != null);
        page.gauge("quarry_raft_log_bytes", "Disk space that a group's log takes", replica.logBytes());
        page.gauge(
                "quarry_raft_apply_lag_entries",
                "Committed entries that this node has yet to apply",
                Math.max(0, replica.committedIndex() - replica.appliedIndex()));
        Replication.Lead lead = replica.lead();
        if (lead != null) {
            page.gauge("quarry_raft_replicas", "A group's replicas", lead.replicas());
            page.gauge("quarry_raft_current_replicas", "A group's replicas that run and keep up", lead.current());
            lead.entriesBehind()
                    .forEach((follower, entries) -> page.with("follower", follower)
                            .gauge(
                                    "quarry_raft_follower_lag_entries",
                                    "Committed entries that a follower lacks",
                                    entries));
        }
    }
}
