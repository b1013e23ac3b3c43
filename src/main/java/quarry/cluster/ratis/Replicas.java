package quarry.cluster.ratis;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntConsumer;
import quarry.cluster.ClusterException;
import quarry.cluster.Replication;

/** The replicas on this node, each with its steward. For any thread. */
final class Replicas {
    private final Member member;
    private final Map<Integer, Replica> byGroup = new ConcurrentSkipListMap<>();
    private final List<Steward> stewards = new CopyOnWriteArrayList<>();
    private final List<IntConsumer> roleListeners = new CopyOnWriteArrayList<>();

    Replicas(Member member) {
        this.member = member;
        member.store.records().forEach((group, record) -> add(group, ReplicaRecord.decode(record)));
    }

    /** The listener gets a group's number, on a thread of Ratis's that must not wait. */
    void onRoleChange(IntConsumer listener) {
        roleListeners.add(listener);
    }

    private Replica add(int group, ReplicaRecord record) {
        Bell bell = new Bell();
        Replica replica = new Replica(member, new GroupData(group, member.store, record), () -> {
            bell.ring();
            roleListeners.forEach(listener -> listener.accept(group));
        });
        byGroup.put(group, replica);
        stewards.add(new Steward(member, replica, bell));
        return replica;
    }

    /** A group is founded only by a node that has never had anything of it. */
    synchronized Replica getOrAdd(int group, ReplicaRecord ifNew) {
        if (member.isStopping()) {
            throw new ClusterException("this node is stopping");
        }
        return find(group).orElseGet(() -> add(group, ifNew));
    }

    Optional<Replica> find(int group) {
        return Optional.ofNullable(byGroup.get(group));
    }

    Optional<Consensus> consensusOf(int group) {
        return find(group).flatMap(Replica::consensus);
    }

    Optional<Session> sessionOf(int group) {
        return consensusOf(group).map(consensus -> consensus.machine.openSession());
    }

    /** By number, so the definitions come first. */
    Collection<Replica> all() {
        return byGroup.values();
    }

    List<Steward> stewards() {
        return stewards;
    }

    List<Report.Lead> leads() {
        List<Report.Lead> leads = new ArrayList<>();
        for (Replica replica : all()) {
            replica.consensus()
                    .filter(consensus -> consensus.machine.openSession() != null)
                    .ifPresent(consensus -> leads.add(consensus.describeLead(replica.files.bytes())));
        }
        return leads;
    }

    Replication replication() {
        List<Replication.Replica> running = all().stream()
                .flatMap(replica -> replica.consensus().map(run -> run.describe(replica.files.bytes())).stream())
                .toList();
        return new Replication(member.electionsWon.get(), member.commitTimes.copy(), running);
    }

    /** Call it once the member is stopping. */
    synchronized void close() throws IOException, InterruptedException {
        for (Steward steward : stewards) {
            steward.awaitEnd();
        }
        for (Replica replica : all()) {
            replica.stop();
        }
    }
}
