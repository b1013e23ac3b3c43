package quarry.cluster.ratis;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import quarry.cluster.ClusterException;
import quarry.cluster.ratis.ReplicaRecord.Condition;
import quarry.cluster.ratis.Report.Standing;
import quarry.cluster.ratis.Roster.Seat;
import quarry.store.StoreException;
import quarry.store.rocks.MemberStore;

/** Takes a node from whatever its data folder holds to a store and a seat in a roster, however long that takes. */
final class Formation {
    private static final Logger LOG = Logger.getLogger(Formation.class);

    private static final long ROUND_MILLIS = 100;
    private static final long EXPLAIN_NANOS = TimeUnit.SECONDS.toNanos(3);

    record Result(MemberId id, Peers peers, MemberStore store, MemberFolder folder) {}

    /** What this node reports. The id is one to rely on only while the node is empty or a member. */
    record Claim(MemberId id, Standing standing) {}

    private final ClusterSettings settings;
    private final Peers peers;
    private final MemberFolder folder;
    private final Consumer<StoreException> onFailure;
    private volatile Optional<Claim> claim = Optional.empty();
    private volatile boolean cancelled;
    private String explained = "";
    private long explainedNanos = System.nanoTime();

    Formation(ClusterSettings settings, Peers peers, Consumer<StoreException> onFailure) {
        this.settings = settings;
        this.peers = peers;
        this.folder = new MemberFolder(settings.dataFolder());
        this.onFailure = onFailure;
    }

    Optional<Claim> claim() {
        return claim;
    }

    void cancel() {
        cancelled = true;
    }

    boolean isCancelled() {
        return cancelled;
    }

    Result run() throws IOException, InterruptedException {
        while (true) {
            try {
                return open();
            } catch (DamageException e) {
                startOver(ownCluster().orElseThrow(() -> e), String.valueOf(e.getMessage()));
            } catch (StoreException e) {
                if (!e.isDamage()) {
                    throw e;
                }
                startOver(ownCluster().orElseThrow(() -> e), String.valueOf(e.getMessage()));
            } catch (Outdated e) {
                startOver(e.clusterId, "it holds a copy from an earlier time");
            }
        }
    }

    /** Two files name it, so one may be the damaged one. */
    private Optional<String> ownCluster() throws IOException {
        try {
            return MemberStore.clusterOf(folder.path);
        } catch (StoreException e) {
            if (!e.isDamage()) {
                throw e;
            }
            return Optional.of(folder.roster()).filter(Roster::exists).map(Roster::clusterId);
        }
    }

    /** The folder has data of a cluster that has gone on without it. */
    private static final class Outdated extends Exception {
        private static final long serialVersionUID = 1;

        final String clusterId;

        Outdated(String clusterId) {
            this.clusterId = clusterId;
        }
    }

    private Result open() throws IOException, InterruptedException, Outdated {
        MemberStore store = MemberStore.open(folder.path, this::onStoreFailure);
        try {
            folder.refuseNotedDamage();
            if (folder.isRestored()) {
                folder.forgetMembership();
            }
            MemberId id = folder.ownId(settings.nodeName());
            Roster roster = folder.roster();
            if (roster.exists()) {
                verifyMember(id, store);
            } else if (store.isMember()
                    && !folder.isRestored()
                    && !store.records().isEmpty()) {
                throw new DamageException("its list of the cluster's members is missing");
            } else {
                roster = store.holdsData() ? foundOnData(id, store) : foundOrJoin(id);
                store.becomeMember(roster.clusterId());
                folder.save(roster);
                folder.endRestore();
            }
            peers.hints.clear();
            peers.use(roster);
            claim = Optional.of(new Claim(id, Standing.STARTING));
            return new Result(id, peers, store, folder);
        } catch (IOException | InterruptedException | Outdated | RuntimeException e) {
            store.close();
            throw e;
        }
    }

    /** The store may well open again, and only fail once more when the damage is next read. */
    private void onStoreFailure(StoreException failure) {
        try {
            if (failure.isDamage() && peers.roster().seats().size() > 1) {
                folder.noteDamage(String.valueOf(failure.getMessage()));
            }
        } catch (IOException e) {
            failure.addSuppressed(e);
        }
        onFailure.accept(failure);
    }

    private void verifyMember(MemberId id, MemberStore store) throws IOException {
        if (!id.name().equals(settings.nodeName())) {
            throw new ClusterException("the data folder " + folder.path + " is that of node " + id.name()
                    + ", but QUARRY_NODE_NAME is " + settings.nodeName());
        }
        Roster roster = folder.roster();
        if (!store.clusterId().equals(roster.clusterId())) {
            store.becomeMember(roster.clusterId());
        }
        SortedMap<Integer, byte[]> records = store.records();
        for (Map.Entry<Integer, byte[]> record : records.entrySet()) {
            folder.logOf(record.getKey()).verify(ReplicaRecord.decode(record.getValue()));
        }
        for (int group : roster.groupNumbers()) {
            if (!records.containsKey(group) && !folder.logOf(group).segments().isEmpty()) {
                throw new DamageException("its store has lost group " + group);
            }
        }
    }

    /** The first node by name founds a cluster of all that are listed, but only if every one of them is empty. */
    private Roster foundOrJoin(MemberId id) throws InterruptedException {
        claim = Optional.of(new Claim(id, Standing.EMPTY));
        String founder = Collections.min(settings.peers().keySet());
        while (true) {
            Survey survey = peers.survey().join();
            Optional<Roster> seated =
                    survey.rosters().filter(roster -> roster.ids().contains(id)).findAny();
            if (seated.isPresent()) {
                return seated.get();
            }
            List<String> obstacles = obstaclesToFounding(survey);
            if (obstacles.isEmpty() && founder.equals(id.name())) {
                List<Seat> seats = survey.reports().values().stream()
                        .map(report -> new Seat(report.id(), report.address()))
                        .toList();
                return Roster.founding(UUID.randomUUID().toString(), seats, 0);
            }
            pause(survey.rosters().findAny().map(this::whyNotSeated).orElseGet(() -> forming(obstacles)));
        }
    }

    private String whyNotSeated(Roster roster) {
        return roster.seatOf(settings.nodeName()).isPresent()
                ? "Waiting for a majority of the cluster to take this node back"
                : "Waiting to be added to the cluster of " + String.join(", ", roster.names());
    }

    private static String forming(List<String> obstacles) {
        return "Waiting to form a cluster" + (obstacles.isEmpty() ? "" : ": " + String.join("; ", obstacles));
    }

    private List<String> obstaclesToFounding(Survey survey) {
        Stream<String> objections = survey.reports().values().stream()
                .filter(report -> !report.id().name().equals(settings.nodeName()))
                .flatMap(report ->
                        objectionTo(report).map(text -> "node " + report.id().name() + text).stream());
        return Stream.concat(survey.silences().values().stream(), objections).toList();
    }

    private Optional<String> objectionTo(Report report) {
        if (report.standing() != Standing.EMPTY) {
            return Optional.of(report.standing() == Standing.DAMAGED ? " is damaged" : " holds data");
        }
        return settings.peers().keySet().equals(Set.copyOf(report.listed()))
                ? Optional.empty()
                : Optional.of(" lists other peers: " + String.join(", ", report.listed()));
    }

    /** A node with data founds groups of one, and the others then join them like any empty node. */
    private Roster foundOnData(MemberId id, MemberStore store) throws InterruptedException, Outdated {
        claim = Optional.of(new Claim(id, Standing.BRINGS_DATA));
        while (true) {
            Survey survey = peers.survey().join();
            if (survey.from(store.clusterId()).findAny().isPresent()) {
                throw new Outdated(store.clusterId());
            }
            Optional<Roster> other = survey.rosters().findAny();
            if (other.isPresent()) {
                throw new ClusterException(otherCluster(settings, other.get().clusterId()));
            }
            List<String> obstacles = obstaclesToFounding(survey);
            if (obstacles.isEmpty()) {
                return foundAlone(id, store);
            }
            pause(forming(obstacles));
        }
    }

    /** A backup founds a cluster with a new id, so that no member of the old one takes it for its own. */
    private Roster foundAlone(MemberId id, MemberStore store) {
        SortedMap<Integer, byte[]> records = store.records();
        int groupCount = records.isEmpty() ? 0 : records.lastKey() + 1;
        List<ReplicaRecord> copies =
                records.values().stream().map(ReplicaRecord::decode).toList();
        if (copies.size() < groupCount
                || copies.stream()
                        .anyMatch(copy -> copy.condition() == Condition.PARTIAL
                                || copy.mark().roster().groups().size() > groupCount)) {
            throw new ClusterException("the data in " + folder.path + " lacks some of its cluster's groups");
        }
        ReplicaRecord start = ReplicaRecord.startingAt(Mark.founding(List.of(id)));
        records.keySet().forEach(group -> store.write(group, List.of(), start.encode()));
        store.flush();
        String clusterId = folder.isRestored() ? UUID.randomUUID().toString() : store.clusterId();
        return Roster.founding(clusterId, List.of(new Seat(id, settings.ownAddress())), groupCount);
    }

    static String otherCluster(ClusterSettings settings, String theirs) {
        return "the nodes in QUARRY_CLUSTER_PEERS form cluster " + theirs + ", and the data folder "
                + settings.dataFolder() + " holds other data; only a node with an empty data folder can join them";
    }

    /** Nothing is moved until the other nodes are seen to work without it, and nothing is deleted even then. */
    private void startOver(String clusterId, String reason) throws InterruptedException {
        claim = Optional.of(new Claim(MemberId.fresh(settings.nodeName()), Standing.DAMAGED));
        LOG.warnf("The data folder %s cannot be used as it is: %s", folder.path, reason);
        while (true) {
            Survey survey = peers.survey().join();
            List<Roster> rosters = survey.from(clusterId).map(Report::roster).toList();
            if (!rosters.isEmpty() && rosters.stream().allMatch(survey::everyGroupIsLed)) {
                break;
            }
            rosters.forEach(roster ->
                    roster.seats().forEach(seat -> peers.hints.put(seat.id().name(), seat.address())));
            pause("Waiting for the other nodes to show that they hold the cluster's data");
        }
        LOG.warnf("Moved the data to %s, which you may delete once this node has been rebuilt", folder.setAside());
    }

    /** Says what it waits for when that has changed, but not in the first moments, when peers are still starting. */
    private void pause(String explanation) throws InterruptedException {
        if (cancelled) {
            throw new CancellationException();
        }
        if (!explanation.equals(explained) && System.nanoTime() - explainedNanos > EXPLAIN_NANOS) {
            LOG.info(explanation);
            explained = explanation;
            explainedNanos = System.nanoTime();
        }
        Thread.sleep(ROUND_MILLIS);
    }
}
