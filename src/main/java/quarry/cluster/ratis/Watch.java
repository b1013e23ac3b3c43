package quarry.cluster.ratis;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import org.jboss.logging.Logger;
import quarry.cluster.ClusterException;
import quarry.store.Keys;
import quarry.store.StoreException;

/**
 * Compares the roster with how things stand, twice a second, and takes the next step where they differ. No change of
 * membership remembers anything, so any of them may be interrupted anywhere.
 */
final class Watch implements Runnable {
    private static final Logger LOG = Logger.getLogger(Watch.class);

    private static final long ROUND_MILLIS = 500;

    private final Member member;
    private final Replicas replicas;
    private final Leaders leaders;
    private final Registrar registrar;
    private final ClusterSettings settings;

    Watch(Member member, Replicas replicas, Leaders leaders, Registrar registrar, ClusterSettings settings) {
        this.member = member;
        this.replicas = replicas;
        this.leaders = leaders;
        this.registrar = registrar;
        this.settings = settings;
    }

    @Override
    public void run() {
        try {
            while (!member.isStopping()) {
                runReplicas();
                Survey survey = member.peers.survey().join();
                for (Roster roster : survey.rosters().toList()) {
                    member.learn(roster);
                }
                Optional<String> verdict = reasonToLeave(survey);
                if (verdict.isPresent()) {
                    member.store.local().fail(new StoreException(verdict.get()));
                    return;
                }
                changeMembership(survey);
                member.watchBell.await(ROUND_MILLIS);
            }
        } catch (IOException | InterruptedException | RuntimeException e) {
            member.fail("cannot take part in the cluster", e);
        }
    }

    void foundGroups() {
        Roster roster = member.roster();
        for (int group : roster.groupNumbers()) {
            List<MemberId> founders = roster.groups().get(group).founders();
            if (founders.contains(member.id) && replicas.find(group).isEmpty()) {
                replicas.getOrAdd(group, ReplicaRecord.startingAt(Mark.founding(founders)));
            }
        }
    }

    private void runReplicas() throws IOException, InterruptedException {
        foundGroups();
        for (Replica replica : replicas.all()) {
            replica.ensureRunning();
            if (replica.group == Keys.DEFINITIONS_GROUP && !member.hasJoined()) {
                noteIfJoined(replica);
            }
        }
    }

    @SuppressWarnings("NullAway") // A future of Void completes with null.
    private void noteIfJoined(Replica definitions) throws IOException, InterruptedException {
        if (definitions.data.isWhole()
                && definitions
                        .consensus()
                        .filter(run -> run.voters().contains(member.id))
                        .isPresent()) {
            // A snapshot that has just been finished is loaded before this returns.
            definitions.ensureRunning();
            LOG.infof(
                    "Node %s is a member of cluster %s, whose nodes are %s",
                    member.id.name(),
                    member.roster().clusterId(),
                    String.join(", ", member.roster().names()));
            member.joined.complete(null);
        }
    }

    private Optional<String> reasonToLeave(Survey survey) {
        Roster roster = member.roster();
        String name = member.id.name();
        String folder = "the data folder " + settings.dataFolder();
        if (roster.seatOf(name).filter(seat -> !seat.id().equals(member.id)).isPresent()) {
            return Optional.of("another node has taken the place of node " + name + ", so " + folder
                    + " is out of date; empty it to join again");
        }
        if (roster.seatOf(name).isEmpty() && survey.isOutOfEveryGroup(roster, name)) {
            return Optional.of("node " + name + " was removed from its cluster; to bring it back, empty " + folder
                    + ", start it and add it again");
        }
        List<String> strangers = survey.rosters()
                .map(Roster::clusterId)
                .filter(id -> !id.equals(roster.clusterId()))
                .toList();
        return strangers.size() > settings.peers().size() / 2
                ? Optional.of(Formation.otherCluster(settings, strangers.get(0)))
                : Optional.empty();
    }

    private void changeMembership(Survey survey) throws IOException {
        try {
            if (registrar.isInOffice()) {
                registrar.tend(survey);
            }
            for (Replica replica : replicas.all()) {
                if (replica.group < member.roster().groups().size()) {
                    replica.consensus().ifPresent(consensus -> reconfigure(consensus, survey));
                    dropIfLeftOut(replica, survey);
                }
            }
        } catch (ClusterException | CompletionException e) {
            LOG.debug("A change of membership has to wait", e);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The next round sees whether it worked.
    private void reconfigure(Consensus consensus, Survey survey) {
        if (!consensus.isReadyLeader()
                || !consensus.isSettled()
                || nextVoters(consensus, survey).isEmpty()) {
            return;
        }
        // An old roster would undo what a later one has brought about.
        leaders.catchUp(Keys.DEFINITIONS_GROUP).join();
        nextVoters(consensus, survey)
                .ifPresent(voters -> consensus.reconfigure(voters).thenRun(() -> {
                    LOG.infof("Group %d is now kept on %s", consensus.group, String.join(", ", MemberId.names(voters)));
                    member.watchBell.ring();
                }));
    }

    /** One node at a time, and additions first. A leader that has to go hands over, and its successor removes it. */
    private Optional<List<MemberId>> nextVoters(Consensus consensus, Survey survey) {
        Roster roster = member.roster();
        List<MemberId> wanted = roster.replicasOf(consensus.group);
        List<MemberId> voters = new ArrayList<>(consensus.voters());
        boolean complete = voters.containsAll(wanted);
        Optional<MemberId> newcomer = wanted.stream()
                .filter(id -> !voters.contains(id) && survey.isRunning(id))
                .findFirst();
        Optional<MemberId> leaver = voters.stream()
                .filter(id -> !wanted.contains(id) && !id.equals(member.id))
                .filter(id -> complete || roster.seatOf(id.name()).isEmpty())
                .findFirst();
        if (newcomer.isPresent()) {
            voters.removeIf(id -> id.name().equals(newcomer.get().name()));
            voters.add(newcomer.get());
        } else if (leaver.isPresent()) {
            voters.remove(leaver.get());
        } else {
            return Optional.empty();
        }
        return Followers.isMajority(voters.stream().filter(survey::isRunning).toList(), voters)
                ? Optional.of(voters)
                : Optional.empty();
    }

    /** A node that was removed altogether keeps its data, for its operator to delete. */
    private void dropIfLeftOut(Replica replica, Survey survey) throws IOException {
        Roster roster = member.roster();
        Optional<Report.Lead> lead = survey.leadOf(roster, replica.group);
        if (roster.ids().contains(member.id)
                && !roster.replicasOf(replica.group).contains(member.id)
                && lead.isPresent()
                && lead.get().hasSettledWithout(member.id.name())) {
            replica.dropIfLeftOutAt(lead.get().settledAt());
        }
    }
}
