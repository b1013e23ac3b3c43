package quarry.cluster.ratis;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;
import quarry.store.Keys;

/**
 * The thread that turns Raft's leadership of one group into terms for the broker, and hands the group over when another
 * node should lead it. Each round looks at how things stand, so it does not matter which event started it.
 */
final class Steward {
    private static final Logger LOG = Logger.getLogger(Steward.class);

    private static final long ROUND_MILLIS = 100;

    /** Ratis looks for its majority only when it has nothing else to do. */
    private static final long MAJORITY_MILLIS = 2 * RaftTuning.MAX_ELECTION_MILLIS;

    /** Clients wait while a successor catches up, so it must be about one heartbeat behind at most. */
    private static final long SUCCESSOR_LAG_MILLIS = 3 * RaftTuning.HEARTBEAT_MILLIS;

    /** A node that has just started is slow, and may be about to find that it is drained. */
    private static final long HOMECOMING_MILLIS = 2000;

    /** Each attempt interrupts the broker. */
    private static final long RETRY_HAND_OVER_NANOS = TimeUnit.SECONDS.toNanos(3);

    /** For the broker to write out what it holds in memory. */
    private static final long ENDING_MILLIS = 5000;

    private static final long DRAIN_MILLIS = 500;

    private record Term(Session session, @Nullable TermStore store) {}

    private final Member member;
    private final Replica replica;
    private final Bell bell;
    private final Thread thread;
    private volatile @Nullable Term term;
    private volatile boolean handingOver;
    private long nextHandOverNanos = System.nanoTime();

    Steward(Member member, Replica replica, Bell bell) {
        this.member = member;
        this.replica = replica;
        this.bell = bell;
        this.thread = Threads.start("group-" + replica.group + "-steward", this::run);
    }

    private void run() {
        try {
            while (!member.isStopping()) {
                tend();
                bell.await(ROUND_MILLIS);
            }
            endTerm();
        } catch (InterruptedException | RuntimeException e) {
            member.fail("cannot lead group " + replica.group, e);
        }
    }

    private void tend() throws InterruptedException {
        Optional<Consensus> leading = replica.consensus()
                .filter(consensus -> consensus.isReadyLeader() && consensus.heardMajorityWithin(MAJORITY_MILLIS));
        Term current = term;
        if (current != null && (leading.isEmpty() || current.session.isOver())) {
            LOG.infof("Node %s no longer leads group %d", member.id.name(), replica.group);
            endTerm();
        }
        if (leading.isPresent()) {
            Optional<MemberId> successor = successor(leading.get());
            if (successor.isPresent()) {
                handOver(leading.get(), successor.get());
            } else if (term == null && member.hasJoined() && replica.data.isWhole()) {
                beginTerm(leading.get());
            }
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It only rings the bell.
    private void beginTerm(Consensus consensus) throws InterruptedException {
        long raftTerm = consensus.term();
        CompletableFuture<Long> opening = consensus.submit(Entry.OPENING);
        if (!succeeds(opening, MAJORITY_MILLIS)) {
            return;
        }
        Session session = new Session(opening.join(), consensus::submit);
        session.over.thenRun(bell::ring);
        consensus.machine.leadWith(session);
        // From here on the machine ends the session, but it may have been told just before.
        if (!consensus.leads() || consensus.term() != raftTerm || !replica.data.isWhole()) {
            session.end();
            return;
        }
        LOG.infof("Node %s leads group %d", member.id.name(), replica.group);
        if (replica.group == Keys.DEFINITIONS_GROUP) {
            term = new Term(session, null);
        } else {
            replica.data.clearSpill();
            TermStore store = new TermStore(session, replica.data, member.store.local());
            term = new Term(session, store);
            member.leadership.began(replica.group, session.id, store);
        }
        member.watchBell.ring();
    }

    private void endTerm() throws InterruptedException {
        Term ending = term;
        if (ending != null) {
            ending.session.end();
            if (ending.store != null) {
                ending.store.close();
                member.leadership.ended(replica.group);
                replica.data.clearSpill();
            }
            term = null;
        }
    }

    /** A group that nobody else can take stays here, since that is better than having no leader. */
    private Optional<MemberId> successor(Consensus consensus) {
        if (!consensus.isSettled() || System.nanoTime() - nextHandOverNanos < 0) {
            return Optional.empty();
        }
        boolean leaving = !member.wantsToLead(replica.group) || !replica.data.isWhole();
        // The next leader would have to start that snapshot over.
        if (!leaving && consensus.followers.present().anyMatch(Progress::needsSnapshot)) {
            return Optional.empty();
        }
        List<MemberId> candidates = consensus
                .followers
                .present()
                .filter(follower -> follower.lagsLessThan(SUCCESSOR_LAG_MILLIS)
                        && follower.hasBeenReadyFor(leaving ? 0 : HOMECOMING_MILLIS))
                .map(follower -> follower.id)
                .toList();
        String home = member.roster().homeOf(replica.group);
        Optional<MemberId> atHome =
                candidates.stream().filter(id -> id.name().equals(home)).findAny();
        return atHome.isPresent() || !leaving || candidates.isEmpty()
                ? atHome
                : Optional.of(candidates.get(replica.group % candidates.size()));
    }

    private void handOver(Consensus consensus, MemberId successor) throws InterruptedException {
        handingOver = true;
        Term ending = term;
        if (ending != null) {
            if (ending.store != null) {
                succeeds(
                        CompletableFuture.anyOf(member.leadership.ending(replica.group), ending.session.over),
                        ENDING_MILLIS);
            }
            ending.session.endWhenApplied(DRAIN_MILLIS);
            endTerm();
        }
        if (succeeds(consensus.transferTo(successor), MAJORITY_MILLIS)) {
            LOG.infof("Handed group %d over to node %s", replica.group, successor.name());
        } else {
            LOG.warnf("Could not hand group %d over to node %s", replica.group, successor.name());
            nextHandOverNanos = System.nanoTime() + RETRY_HAND_OVER_NANOS;
            bell.ring();
        }
        handingOver = false;
    }

    private static boolean succeeds(CompletableFuture<?> future, long withinMillis) throws InterruptedException {
        try {
            future.get(withinMillis, TimeUnit.MILLISECONDS);
            return true;
        } catch (ExecutionException | TimeoutException e) {
            LOG.debug("A step of leadership failed", e);
            return false;
        }
    }

    void wake() {
        bell.ring();
    }

    boolean holdsGroup() {
        return replica.consensus().filter(Consensus::leads).isPresent() || term != null || handingOver;
    }

    /** Whether waiting may lead to a hand-over. */
    boolean hasSuccessorInSight() {
        return handingOver
                || replica.consensus()
                        .filter(consensus -> consensus.followers.present().anyMatch(follower -> !follower.abstains()))
                        .isPresent();
    }

    /** Call it once the member is stopping. */
    void awaitEnd() throws InterruptedException {
        bell.ring();
        thread.join();
    }
}
