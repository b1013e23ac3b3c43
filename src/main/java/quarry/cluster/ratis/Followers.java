package quarry.cluster.ratis;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.server.RaftConfiguration;

/** The followers of one group while this node leads it. For any thread. */
final class Followers {
    /** A follower that was silent for longer does not hold the log back. */
    private static final long PRESENT_MILLIS = 3000;

    private record Confirmation(long sinceNanos, RaftConfiguration voters, CompletableFuture<Long> done) {}

    private final MemberId self;
    private final List<Progress> all = new CopyOnWriteArrayList<>();
    private final Queue<Confirmation> confirmations = new ConcurrentLinkedQueue<>();

    Followers(MemberId self) {
        this.self = self;
    }

    void add(Progress follower) {
        all.add(follower);
    }

    void remove(Progress follower) {
        all.remove(follower);
    }

    Stream<Progress> present() {
        return all.stream().filter(follower -> follower.wasHeardWithin(PRESENT_MILLIS));
    }

    /** This node, and the followers that pass the test. */
    List<MemberId> with(Predicate<Progress> test) {
        return Stream.concat(Stream.of(self), all.stream().filter(test).map(follower -> follower.id))
                .toList();
    }

    boolean majorityConfirmedSince(long nanos, RaftConfiguration voters) {
        List<MemberId> confirming = with(follower -> follower.confirmedSince(nanos));
        Collection<RaftPeer> previous = voters.getPreviousPeers();
        return isMajority(confirming, MemberId.of(voters.getCurrentPeers()))
                && (previous.isEmpty() || isMajority(confirming, MemberId.of(previous)));
    }

    static boolean isMajority(List<MemberId> some, List<MemberId> voters) {
        return voters.stream().filter(some::contains).count() > voters.size() / 2;
    }

    /**
     * Completes when a majority has accepted this node as leader after the call. The caller sets the time limit. Ratis's
     * own read index skips this round while nothing new is committed, so a deposed leader would go on answering.
     */
    CompletableFuture<?> confirmLeadership(RaftConfiguration voters) {
        Confirmation confirmation = new Confirmation(System.nanoTime(), voters, new CompletableFuture<>());
        confirmations.add(confirmation);
        all.forEach(follower -> follower.appender.triggerHeartbeat());
        settleConfirmations();
        return confirmation.done;
    }

    void settleConfirmations() {
        confirmations.removeIf(waiting -> waiting.done.isDone()
                || (majorityConfirmedSince(waiting.sinceNanos, waiting.voters)
                        && waiting.done.complete(waiting.sinceNanos)));
    }

    /** By the node's name. */
    Map<String, Long> entriesBehind(long committedIndex) {
        return all.stream()
                .collect(Collectors.toMap(
                        follower -> follower.id.name(),
                        follower -> Math.max(
                                0,
                                committedIndex - follower.appender.getFollower().getMatchIndex()),
                        Math::min));
    }

    /** Whether a follower still needs the entry, and may ask for a log of that many bytes to be kept. */
    boolean holdBack(long index, long logBytes) {
        return present()
                .anyMatch(follower -> follower.appender.getFollower().getNextIndex() - 1 <= index
                        && logBytes < follower.logAllowanceBytes());
    }
}
