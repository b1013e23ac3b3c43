package quarry.cluster.ratis;

import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletionException;
import org.jboss.logging.Logger;
import quarry.cluster.ClusterException;
import quarry.cluster.link.Address;
import quarry.cluster.link.Calls;
import quarry.cluster.ratis.Report.Standing;
import quarry.cluster.ratis.Roster.Seat;
import quarry.store.Keys;

/** Changes the roster, while this node leads the definitions. All calls block, and a repeated one changes nothing. */
final class Registrar {
    private static final Logger LOG = Logger.getLogger(Registrar.class);

    private final Member member;
    private final Replicas replicas;
    private final Leaders leaders;

    Registrar(Member member, Replicas replicas, Leaders leaders) {
        this.member = member;
        this.replicas = replicas;
        this.leaders = leaders;
    }

    boolean isInOffice() {
        return replicas.sessionOf(Keys.DEFINITIONS_GROUP).isPresent();
    }

    /** Admits the empty nodes that are members by name or listed as peers, and gives each new member a group. */
    synchronized void tend(Survey survey) {
        for (Report report : survey.reports().values()) {
            String name = report.id().name();
            Roster roster = member.roster();
            if (report.standing() == Standing.EMPTY
                    && !roster.removed().contains(name)
                    && !roster.ids().contains(report.id())
                    && knowsCluster(report)) {
                admit(new Seat(
                        report.id(), roster.seatOf(name).map(Seat::address).orElse(report.address())));
            }
        }
        // A group that counted on a node which never arrives might have no majority.
        List<MemberId> arrived = replicas.consensusOf(Keys.DEFINITIONS_GROUP)
                .map(Consensus::voters)
                .orElse(List.of());
        for (MemberId id : member.roster().ids()) {
            if (arrived.contains(id) && !member.roster().hasGroupFor(id.name())) {
                commit(member.roster().withGroupFor(id.name()));
            }
        }
    }

    /** Otherwise it would never ask a member, and so not hear of its admission. */
    private boolean knowsCluster(Report report) {
        return !Collections.disjoint(
                report.listed(),
                member.roster().names().stream()
                        .filter(name -> !name.equals(report.id().name()))
                        .toList());
    }

    private void admit(Seat seat) {
        boolean returns = member.roster().seatOf(seat.id().name()).isPresent();
        commit(member.roster().with(seat));
        LOG.infof(
                returns ? "Node %s is back without its data, and will be rebuilt" : "Node %s is joining",
                seat.id().name());
    }

    synchronized void add(String name, Address address) {
        Report report = reportFrom(name, address);
        Seat seat = new Seat(report.id(), address);
        if (member.roster().ids().contains(report.id())) {
            if (!member.roster().seats().contains(seat)) {
                commit(member.roster().with(seat));
            }
        } else if (report.standing() != Standing.EMPTY) {
            throw new ClusterException(
                    "node " + name + " holds data, and only a node with an empty data folder can join");
        } else if (!knowsCluster(report)) {
            throw new ClusterException("the QUARRY_CLUSTER_PEERS of node " + name + " names no member of this cluster");
        } else {
            admit(seat);
        }
    }

    private Report reportFrom(String name, Address address) {
        member.peers.hints.put(name, address);
        try {
            return member.peers.reportOf(name).join();
        } catch (CompletionException e) {
            throw new ClusterException(Calls.describe(e));
        } finally {
            member.peers.hints.remove(name);
        }
    }

    synchronized void remove(String name) {
        Roster roster = member.roster();
        if (roster.removed().contains(name)) {
            return;
        }
        if (roster.seatOf(name).isEmpty()) {
            throw new ClusterException("the cluster has no node named " + name);
        }
        Roster next = roster.without(name);
        Survey survey = member.peers.survey().join();
        List<MemberId> running = next.ids().stream().filter(survey::isRunning).toList();
        if (next.seats().isEmpty()
                || !next.groupNumbers().stream()
                        .allMatch(group -> Followers.isMajority(running, next.replicasOf(group)))) {
            throw new ClusterException("without node " + name + ", too few of the cluster's nodes would be running");
        }
        commit(next);
        LOG.infof("Node %s is being removed", name);
    }

    private void commit(Roster next) {
        leaders.answerProposal(Entry.Kind.ROSTER, next.encode()).join();
        if (!member.roster().equals(next)) {
            throw new ClusterException("the leader of the definitions changed meanwhile; try again");
        }
    }
}
