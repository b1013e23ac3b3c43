package quarry.cluster.ratis;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import quarry.cluster.ClusterException;
import quarry.cluster.DefinitionsLog;
import quarry.cluster.Leadership;
import quarry.cluster.link.Calls;
import quarry.meter.Histogram;
import quarry.store.StoreException;
import quarry.store.rocks.MemberStore;

/** This node as a member of its cluster: what all of its replicas share. For any thread. */
final class Member {
    private static final long STOP_CHECK_MILLIS = 100;

    final MemberId id;
    final Peers peers;
    final MemberStore store;
    final MemberFolder folder;
    final DefinitionsLog definitions;
    final Leadership leadership;
    final CompletableFuture<Void> joined = new CompletableFuture<>();
    final AtomicLong electionsWon = new AtomicLong();

    /** Several groups record here, each while it holds the histogram's lock. */
    final Histogram commitTimes = Histogram.ofNanos();

    /** Rung when the roster or a configuration has changed. */
    final Bell watchBell = new Bell();

    /** For requests that may block, and so must leave the links' loop. */
    final ExecutorService workers = Executors.newCachedThreadPool(Threads.named("cluster-worker"));

    private final BooleanSupplier abstaining;
    private volatile boolean stopping;

    Member(Formation.Result formed, DefinitionsLog definitions, Leadership leadership, BooleanSupplier abstaining) {
        this.id = formed.id();
        this.peers = formed.peers();
        this.store = formed.store();
        this.folder = formed.folder();
        this.definitions = definitions;
        this.leadership = leadership;
        this.abstaining = abstaining;
    }

    Roster roster() {
        return peers.roster();
    }

    synchronized void learn(Roster next) throws IOException {
        if (next.clusterId().equals(roster().clusterId()) && next.version() > roster().version()) {
            folder.save(next);
            peers.use(next);
            watchBell.ring();
        }
    }

    boolean hasJoined() {
        return joined.isDone();
    }

    boolean wantsToLead(int group) {
        return hasJoined()
                && !abstaining.getAsBoolean()
                && roster().replicasOf(group).contains(id);
    }

    void stop() {
        stopping = true;
        store.stopWaitingForRoom();
    }

    boolean isStopping() {
        return stopping;
    }

    /** Waits for the broker, which answers nothing once it has stopped. */
    <T> T await(CompletableFuture<T> answer) throws InterruptedException {
        while (!stopping) {
            try {
                return answer.get(STOP_CHECK_MILLIS, TimeUnit.MILLISECONDS);
            } catch (ExecutionException e) {
                throw new ClusterException(String.valueOf(e.getCause()), e);
            } catch (TimeoutException e) {
                // Look at the flag again.
            }
        }
        throw new ClusterException("this node is stopping");
    }

    /** Ends the node's work, as a failure of its store does. */
    void fail(String what, Throwable cause) {
        if (!stopping) {
            store.local().fail(new StoreException(what + ": " + Calls.describe(cause), cause));
        }
    }
}
