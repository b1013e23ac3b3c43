package quarry.cluster.ratis;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.server.RaftServer;
import quarry.cluster.ClusterException;
import quarry.cluster.ratis.Answer.Readiness;

/** Passes a leader's entries and heartbeats on to Ratis, as far as this replica can take them. */
final class Inbox {
    /** Ratis keeps an entry in memory until it is applied, so no more is taken while this much waits for the store. */
    private static final long MAX_UNAPPLIED_BYTES = 24L * 1024 * 1024;

    /** A replica with more than this to apply would keep clients waiting if it took over. */
    private static final long MAX_READY_BYTES = 8L * 1024 * 1024;

    private record Taken(long lastIndex, int bytes) {}

    private final Member member;
    private final GroupData data;
    private final VoteFile vote;
    private final GroupMachine machine;
    private final RaftServer.Division division;

    /** Ratis would report an entry as stored that it is still writing for an earlier request. */
    private final AtomicBoolean appending = new AtomicBoolean();

    private final Deque<Taken> unapplied = new ArrayDeque<>();
    private long unappliedBytes;
    private volatile long keptTerm;

    Inbox(Member member, GroupData data, VoteFile vote, GroupMachine machine, RaftServer.Division division) {
        this.member = member;
        this.data = data;
        this.vote = vote;
        this.machine = machine;
        this.division = division;
    }

    /** A change of term or role writes to the disk, and waits for other threads. */
    CompletableFuture<Answer> receive(AppendEntriesRequestProto request) {
        long term = request.getLeaderTerm();
        return division.getInfo().isFollower() && division.getInfo().getCurrentTerm() == term && keptTerm == term
                ? take(request)
                : CompletableFuture.completedFuture(request)
                        .thenComposeAsync(this::take, member.workers)
                        .thenApplyAsync(this::withTermKept, member.workers);
    }

    private Answer withTermKept(Answer answer) {
        try {
            vote.keep(answer.reply().getTerm());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        keptTerm = answer.reply().getTerm();
        return answer;
    }

    private CompletableFuture<Answer> take(AppendEntriesRequestProto request) {
        if (!data.isWhole()) {
            return pass(request.toBuilder().clearEntries().clearPreviousLog().build(), Readiness.NEEDS_SNAPSHOT);
        }
        if (!request.hasPreviousLog()) {
            return pass(request, readiness());
        }
        if (!appending.compareAndSet(false, true)) {
            return CompletableFuture.failedFuture(new ClusterException("earlier entries are still being written"));
        }
        return pass(
                        admit(request)
                                ? request
                                : request.toBuilder().clearEntries().build(),
                        readiness())
                .whenComplete((answer, failure) -> appending.set(false))
                // Ratis also reports an entry as stored that it failed to write for an earlier request.
                .thenApply(answer -> {
                    machine.requireRoom();
                    return answer;
                });
    }

    private CompletableFuture<Answer> pass(AppendEntriesRequestProto request, Readiness readiness) {
        try {
            return division.getRaftServer()
                    .appendEntriesAsync(request)
                    .thenApply(reply -> new Answer(readiness, reply));
        } catch (IOException | RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** Entries that are not committed yet must not keep out the one that would commit them. */
    private synchronized boolean admit(AppendEntriesRequestProto request) {
        long previousIndex = request.getPreviousLog().getIndex();
        while (!unapplied.isEmpty() && unapplied.getLast().lastIndex > previousIndex) {
            unappliedBytes -= unapplied.removeLast().bytes;
        }
        if (unappliedBytes() > MAX_UNAPPLIED_BYTES
                && division.getRaftLog().getLastCommittedIndex() > machine.appliedIndex()) {
            return false;
        }
        if (request.getEntriesCount() > 0) {
            unapplied.add(new Taken(previousIndex + request.getEntriesCount(), request.getSerializedSize()));
            unappliedBytes += request.getSerializedSize();
        }
        return true;
    }

    private synchronized long unappliedBytes() {
        while (!unapplied.isEmpty() && unapplied.getFirst().lastIndex <= machine.appliedIndex()) {
            unappliedBytes -= unapplied.removeFirst().bytes;
        }
        return unappliedBytes;
    }

    private Readiness readiness() {
        if (!member.wantsToLead(data.group)) {
            return Readiness.ABSTAINING;
        }
        return unappliedBytes() > MAX_READY_BYTES ? Readiness.APPLYING : Readiness.READY;
    }
}
