package quarry.cluster.ratis;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import quarry.cluster.ClusterException;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;
import quarry.store.Keys;

/** Both ends of what is asked of a group's leader, wherever that is. An empty answer means "ask again". */
final class Leaders {
    static final byte[] DONE = {1};

    private static final byte[] ASK_AGAIN = Peers.NOTHING;

    /** Long enough for an election. */
    private static final long PATIENCE_MILLIS = 3000;

    private static final long RETRY_MILLIS = 20;

    private record Question(int group, String leader, Operation operation, CompletableFuture<byte[]> answer) {}

    private final Member member;
    private final Replicas replicas;
    private final Set<Question> open = ConcurrentHashMap.newKeySet();
    private final ExecutorService submitter = Executors.newSingleThreadExecutor(Threads.named("group-0-submitter"));

    Leaders(Member member, Replicas replicas) {
        this.member = member;
        this.replicas = replicas;
        replicas.onRoleChange(this::giveUpOnFormerLeader);
    }

    CompletableFuture<byte[]> ask(int group, Operation operation, byte[] body) {
        return ask(group, operation, body, System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(PATIENCE_MILLIS));
    }

    private CompletableFuture<byte[]> ask(int group, Operation operation, byte[] body, long deadlineNanos) {
        if (System.nanoTime() - deadlineNanos > 0 || member.isStopping()) {
            return CompletableFuture.failedFuture(
                    new ClusterException("this node cannot reach a majority of the cluster"));
        }
        return leaderOf(group)
                .map(leader -> askOnce(
                        new Question(group, leader, operation, member.peers.call(leader, operation, group, body))))
                .orElseGet(() -> CompletableFuture.completedFuture(ASK_AGAIN))
                .thenCompose(answer -> answer.length > 0
                        ? CompletableFuture.completedFuture(answer)
                        : pause().thenCompose(later -> ask(group, operation, body, deadlineNanos)));
    }

    private CompletableFuture<byte[]> askOnce(Question question) {
        open.add(question);
        CompletableFuture<byte[]> answer = question.answer.whenComplete((bytes, failure) -> open.remove(question));
        return question.operation == Operation.READ_INDEX ? answer.exceptionally(failure -> ASK_AGAIN) : answer;
    }

    private static CompletableFuture<Long> pause() {
        return new CompletableFuture<Long>().completeOnTimeout(RETRY_MILLIS, RETRY_MILLIS, TimeUnit.MILLISECONDS);
    }

    private Optional<String> leaderOf(int group) {
        return replicas.consensusOf(group).flatMap(Consensus::leader);
    }

    /** The link to a leader that was cut off closes only seconds after its successor is known. */
    private void giveUpOnFormerLeader(int group) {
        Optional<String> leader = leaderOf(group);
        for (Question question : open) {
            if (question.group == group && leader.isPresent() && !leader.get().equals(question.leader)) {
                if (question.operation == Operation.PROPOSE) {
                    question.answer.completeExceptionally(leaderChanged());
                } else {
                    question.answer.complete(ASK_AGAIN);
                }
            }
        }
    }

    private static ClusterException leaderChanged() {
        return new ClusterException("the leader of the definitions changed before it answered");
    }

    /** Completes when this node has applied all that the group had committed at the call. */
    CompletableFuture<?> catchUp(int group) {
        byte[] asker = new ByteWriter().writeText(member.id.toString()).finish();
        return ask(group, Operation.READ_INDEX, asker)
                .thenCompose(answer -> replicas.consensusOf(group)
                        .orElseThrow(() -> behind(group))
                        .machine
                        .whenApplied(new ByteReader(answer).readLong())
                        .orTimeout(PATIENCE_MILLIS, TimeUnit.MILLISECONDS)
                        .handle((index, failure) -> {
                            if (failure != null
                                    || !replicas.find(group).orElseThrow().data.isWhole()) {
                                throw behind(group);
                            }
                            return index;
                        }));
    }

    private static ClusterException behind(int group) {
        return new ClusterException("this node has not caught up with group " + group);
    }

    /** A node that is no longer a member must not take itself for current. */
    CompletableFuture<byte[]> answerReadIndex(int group, ByteReader request) {
        MemberId asker = MemberId.parse(request.readText());
        return replicas.consensusOf(group)
                .filter(consensus -> consensus.voters().contains(asker))
                .map(consensus -> consensus
                        .readIndex()
                        .thenApply(index -> new ByteWriter().writeLong(index).finish()))
                .orElseGet(() -> CompletableFuture.completedFuture(ASK_AGAIN));
    }

    /** Appends to the definitions' log, if this node leads it, and answers once that is applied here. */
    @SuppressWarnings("FutureReturnValueIgnored") // The outcome goes to the answer.
    CompletableFuture<byte[]> answerProposal(Entry.Kind kind, byte[] payload) {
        CompletableFuture<byte[]> answer = new CompletableFuture<>();
        submitter.execute(() -> {
            Session.Pending pending = new Session.Pending(List.of(), () -> answer.complete(DONE));
            replicas.sessionOf(Keys.DEFINITIONS_GROUP)
                    .filter(session -> session.append(kind, payload, pending))
                    .ifPresentOrElse(
                            session -> CompletableFuture.anyOf(answer, session.over)
                                    .thenRun(() -> {
                                        if (!answer.isDone()) {
                                            answer.completeExceptionally(leaderChanged());
                                        }
                                    }),
                            () -> answer.complete(ASK_AGAIN));
        });
        return answer;
    }

    void close() {
        submitter.shutdown();
    }
}
