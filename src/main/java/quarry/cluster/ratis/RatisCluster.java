package quarry.cluster.ratis;

import io.vertx.core.Vertx;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import quarry.cluster.Cluster;
import quarry.cluster.ClusterException;
import quarry.cluster.ClusterStatus;
import quarry.cluster.DefinitionsLog;
import quarry.cluster.Leadership;
import quarry.cluster.Links;
import quarry.cluster.Replication;
import quarry.cluster.link.Address;
import quarry.cluster.link.Calls;
import quarry.cluster.ratis.Report.Standing;
import quarry.store.Backups;
import quarry.store.Keys;
import quarry.store.StoreException;
import quarry.store.rocks.MemberStore;
import quarry.store.rocks.RocksStore;

/** A node's part in a cluster. It opens the node's store, because it may have to set a damaged one aside. */
public final class RatisCluster implements Cluster, AutoCloseable {
    private final ClusterSettings settings;
    private final Peers peers;
    private final Formation formation;
    private final CompletableFuture<Formation.Result> formed = new CompletableFuture<>();
    private volatile @Nullable RunningMember running;
    private volatile boolean abstaining;

    private RatisCluster(Vertx vertx, ClusterSettings settings, Consumer<StoreException> onFailure) {
        this.settings = settings;
        peers = new Peers(vertx, settings);
        formation = new Formation(settings, peers, onFailure);
    }

    /** Opens the port and begins to look for the peers. {@code onFailure} hears why the node cannot go on. */
    public static RatisCluster start(Vertx vertx, ClusterSettings settings, Consumer<StoreException> onFailure) {
        RatisCluster cluster = new RatisCluster(vertx, settings, onFailure);
        try {
            cluster.peers.listen(cluster::answer);
        } catch (ClusterException e) {
            cluster.peers.links.close();
            throw e;
        }
        Threads.start("cluster-formation", cluster::form);
        return cluster;
    }

    private void form() {
        try {
            formed.complete(formation.run());
        } catch (IOException | InterruptedException e) {
            formed.completeExceptionally(
                    new StoreException("cannot use the data folder " + settings.dataFolder() + ": " + e, e));
        } catch (RuntimeException | Error e) {
            formed.completeExceptionally(e);
        }
    }

    /** Completes once the node knows which cluster it belongs to. The store is closed with the cluster. */
    public CompletableFuture<RocksStore> store() {
        return formed.thenApply(result -> result.store().local());
    }

    private CompletableFuture<byte[]> answer(Calls.Request request) throws IOException {
        Operation operation = Operation.of(request.operation());
        return operation == Operation.REPORT
                ? CompletableFuture.completedFuture(report().encode())
                : running().requests.answer(operation, request.group(), request.body());
    }

    private Report report() {
        Formation.Claim claim = formation.claim().orElseThrow(this::stillStarting);
        RunningMember member = running;
        return new Report(
                claim.id(),
                member == null ? claim.standing() : Standing.RUNNING,
                settings.ownAddress(),
                List.copyOf(settings.peers().keySet()),
                peers.roster(),
                member == null ? List.of() : member.replicas.leads());
    }

    private RunningMember running() {
        RunningMember member = running;
        if (member == null) {
            throw stillStarting();
        }
        return member;
    }

    private ClusterException stillStarting() {
        return new ClusterException("node " + nodeName() + " is still starting");
    }

    @Override
    public String nodeName() {
        return settings.nodeName();
    }

    @Override
    public Links links() {
        return peers.links;
    }

    @Override
    public CompletableFuture<Void> join(DefinitionsLog definitions, Leadership leadership) {
        return formed.thenComposeAsync(
                result -> run(new Member(result, definitions, leadership, () -> abstaining)),
                work -> Threads.start("cluster-formation", work));
    }

    private synchronized CompletableFuture<Void> run(Member member) {
        if (formation.isCancelled()) {
            throw new CancellationException();
        }
        RunningMember started = new RunningMember(member, settings);
        running = started;
        started.start();
        return member.joined.copy();
    }

    @Override
    public CompletableFuture<Void> propose(byte[] entry) {
        return ask(member -> member.leaders.ask(Keys.DEFINITIONS_GROUP, Operation.PROPOSE, entry));
    }

    @Override
    public CompletableFuture<Void> catchUp() {
        return ask(member -> member.leaders.catchUp(Keys.DEFINITIONS_GROUP));
    }

    /** A backup has all that any group had committed when it was asked for, though this node may only follow. */
    public Backups backups() {
        return () -> {
            try {
                catchUpWithEveryGroup().join();
            } catch (CompletionException e) {
                throw new StoreException("cannot take a backup: " + Calls.describe(e), e);
            }
            MemberStore store = running().member.store;
            store.flush();
            return store.local().backups().take();
        };
    }

    CompletableFuture<Void> catchUpWithEveryGroup() {
        return catchUp()
                .thenCompose(current -> ask(member -> {
                    if (members().size() > Roster.MAX_REPLICAS) {
                        throw new ClusterException("no node holds every queue in a cluster of more than five");
                    }
                    return CompletableFuture.allOf(
                            dataGroups().stream().map(member.leaders::catchUp).toArray(CompletableFuture<?>[]::new));
                }));
    }

    @Override
    public boolean leadsDefinitions() {
        RunningMember member = running;
        return member != null
                && member.replicas.sessionOf(Keys.DEFINITIONS_GROUP).isPresent();
    }

    @Override
    public List<String> members() {
        return peers.roster().names();
    }

    @Override
    public List<Integer> dataGroups() {
        return peers.roster().groupNumbers().stream().skip(1).toList();
    }

    @Override
    public List<String> replicasOf(int group) {
        Roster roster = peers.roster();
        return group < roster.groups().size() ? MemberId.names(roster.replicasOf(group)) : List.of();
    }

    @Override
    public CompletableFuture<ClusterStatus> status() {
        return peers.survey().thenApply(survey -> survey.status(peers.roster()));
    }

    @Override
    public Replication replication() {
        return running().replicas.replication();
    }

    @Override
    public CompletableFuture<Void> addNode(String name, String address) {
        return await(member -> member.add(MemberId.checkName(name), Address.parse(address)));
    }

    @Override
    public CompletableFuture<Void> removeNode(String name) {
        return await(member -> member.remove(MemberId.checkName(name)));
    }

    @Override
    public CompletableFuture<Void> stopLeading() {
        abstaining = true;
        return running == null ? CompletableFuture.allOf() : await(RunningMember::awaitHandOvers);
    }

    @Override
    public void resumeLeading() {
        abstaining = false;
    }

    private interface Errand {
        void run(RunningMember member) throws IOException, InterruptedException;
    }

    private CompletableFuture<Void> await(Errand errand) {
        return ask(member -> member.requests.offLoop(() -> {
            errand.run(member);
            return true;
        }));
    }

    /** Whatever goes wrong, now or later, reaches the caller as a refusal. */
    private CompletableFuture<Void> ask(Function<RunningMember, CompletableFuture<?>> question) {
        return CompletableFuture.allOf()
                .thenCompose(now -> CompletableFuture.allOf(question.apply(running())))
                .exceptionally(failure -> {
                    throw new ClusterException(Calls.describe(failure), failure);
                });
    }

    /** Blocks. It hands nothing over: call {@link #stopLeading} first for that. */
    @Override
    public synchronized void close() {
        if (formation.isCancelled()) {
            return;
        }
        formation.cancel();
        try (var links = peers.links;
                var store = formed.join().store()) {
            RunningMember member = running;
            if (member != null) {
                member.close();
            }
        } catch (CancellationException | CompletionException neverFormed) {
            // The formation has closed its store.
        } catch (IOException | InterruptedException e) {
            throw new ClusterException("cannot stop the cluster's groups: " + e, e);
        }
    }
}
