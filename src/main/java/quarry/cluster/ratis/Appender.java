package quarry.cluster.ratis;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto.AppendResult;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.rpc.CallId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.leader.FollowerInfo;
import org.apache.ratis.server.leader.LeaderState;
import org.apache.ratis.server.leader.LogAppenderBase;
import org.apache.ratis.server.protocol.TermIndex;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;
import quarry.cluster.link.Calls;
import quarry.cluster.ratis.Answer.Readiness;
import quarry.store.Keys;

/**
 * Feeds one follower, on a thread of its own, with one request at a time: what is appended meanwhile is the next. Unlike
 * Ratis's default appender, it sends heartbeats while it waits for a slow disk, misses no wake-up, and takes a snapshot
 * from the store rather than from files.
 */
final class Appender extends LogAppenderBase {
    private static final Logger LOG = Logger.getLogger(Appender.class);

    private static final long HEARTBEAT_NANOS = TimeUnit.MILLISECONDS.toNanos(RaftTuning.HEARTBEAT_MILLIS);
    private static final long RETRY_MILLIS = 50;
    private static final long BUSY_FOLLOWER_MILLIS = 10;

    /** A dead follower's link closes long before. This is for one that answers heartbeats and nothing else. */
    private static final long ANSWER_NANOS = TimeUnit.SECONDS.toNanos(60);

    private final Peers peers;
    private final GroupData data;
    private final GroupMachine machine;
    private final Followers followers;
    private final Progress progress;
    private volatile @Nullable Thread thread;
    private volatile boolean idle;
    private volatile boolean heartbeatWanted = true;
    private long sentNanos;
    private long sentCommitIndex;

    Appender(
            RaftServer.Division division,
            LeaderState leader,
            FollowerInfo follower,
            Peers peers,
            GroupData data,
            GroupMachine machine,
            Followers followers) {
        super(division, leader, follower);
        this.peers = peers;
        this.data = data;
        this.machine = machine;
        this.followers = followers;
        this.progress = new Progress(MemberId.of(follower.getId()), this);
    }

    /** It must not throw: Ratis would start another appender, and treat the follower as a newcomer for ever. */
    @Override
    public void run() throws InterruptedException {
        thread = Thread.currentThread();
        getFollower().setAttemptedToInstallSnapshot();
        followers.add(progress);
        try {
            while (isRunning()) {
                try {
                    feed();
                } catch (IOException | RuntimeException e) {
                    LOG.debugf("%s: %s", this, Calls.describe(e));
                    progress.lost();
                    Thread.sleep(RETRY_MILLIS);
                }
            }
        } finally {
            followers.remove(progress);
        }
    }

    private void feed() throws IOException, InterruptedException {
        if (getFollower().getNextIndex() == 0) {
            getFollower().setNextIndex(getRaftLog().getNextIndex());
        }
        // Nothing is read from the log for a follower that is not there.
        await(heartbeat());
        while (isRunning()) {
            TermIndex previous = getPrevious(getFollower().getNextIndex());
            if (previous == null || !append(previous)) {
                new SnapshotSender(this, peers, data, progress).send();
            }
            awaitWork();
        }
    }

    /** Returns false if only a snapshot can help the follower. */
    private boolean append(TermIndex previous) throws IOException, InterruptedException {
        List<LogEntryProto> entries = entriesAfter(previous.getIndex());
        AppendEntriesRequestProto request = requestFor(previous, entries);
        sentCommitIndex = request.getLeaderCommit();
        Answer answer = await(send(request));
        AppendEntriesReplyProto reply = answer.reply();
        if (answer.readiness() == Readiness.NEEDS_SNAPSHOT) {
            return false;
        }
        if (reply.getResult() == AppendResult.INCONSISTENCY) {
            resumeAt(reply.getNextIndex());
        } else if (reply.getIsHearbeat() && !entries.isEmpty()) {
            Thread.sleep(BUSY_FOLLOWER_MILLIS);
        } else {
            matched(previous.getIndex() + entries.size());
        }
        return true;
    }

    private List<LogEntryProto> entriesAfter(long index) throws IOException {
        List<LogEntryProto> entries = new ArrayList<>();
        long end = Math.min(getRaftLog().getNextIndex(), index + 1 + RaftTuning.MAX_APPEND_ENTRIES);
        for (long next = index + 1, bytes = 0; next < end; next++) {
            LogEntryProto entry = getRaftLog().get(next);
            if (entry == null) {
                throw new IOException("entry " + next + " has just been trimmed");
            }
            bytes += entry.getSerializedSize();
            if (bytes > RaftTuning.MAX_APPEND_BYTES) {
                break;
            }
            entries.add(entry);
        }
        return entries;
    }

    private void matched(long index) {
        getFollower().setNextIndex(index + 1);
        if (getFollower().updateMatchIndex(index) || getLeaderState().isFollowerBootstrapping(getFollower())) {
            getLeaderState().onFollowerSuccessAppendEntries(getFollower());
        }
        progress.matched(index, getRaftLog().getLastCommittedIndex());
    }

    /** It may lie below what the follower has acknowledged, if its log has lost its end since. */
    void resumeAt(long index) {
        getFollower().setNextIndex(Math.min(index, getRaftLog().getNextIndex()));
        heartbeatWanted = true;
    }

    private AppendEntriesRequestProto requestFor(@Nullable TermIndex previous, List<LogEntryProto> entries) {
        return getLeaderState()
                .newAppendEntriesRequestProto(getFollower(), entries, previous, CallId.getAndIncrement());
    }

    /** It names no previous entry, so it says nothing about the log and may overtake what does. */
    private CompletableFuture<Answer> heartbeat() {
        return send(requestFor(null, List.of()));
    }

    private CompletableFuture<Answer> send(AppendEntriesRequestProto request) {
        machine.requireRoom();
        heartbeatWanted = false;
        long now = System.nanoTime();
        sentNanos = now;
        Operation operation = request.getEntriesCount() == 0 ? Operation.HEARTBEAT : Operation.APPEND;
        getFollower().updateLastRpcSendTime(operation == Operation.HEARTBEAT);
        return peers.call(progress.id.name(), operation, data.group, request.toByteArray())
                .thenApply(bytes -> heard(Answer.decode(bytes), now));
    }

    /** Runs on the links' loop. */
    private Answer heard(Answer answer, long sentAtNanos) {
        if (answer.reply().getResult() == AppendResult.NOT_LEADER) {
            // The inherited way takes a lock that a leader holds while it waits for its appenders to end.
            getLeaderState().onFollowerTerm(getFollower(), answer.reply().getTerm());
            throw new IllegalStateException("the follower knows a later leader");
        }
        progress.heard(answer.readiness());
        getFollower().updateLastRpcResponseTime();
        if (!answer.equals(Answer.NO_REPLICA)) {
            progress.confirmed(sentAtNanos);
            followers.settleConfirmations();
        }
        return answer;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A heartbeat that fails is only one that was not heard.
    <T> T await(CompletableFuture<T> answer) throws IOException, InterruptedException {
        answer.whenComplete((result, failure) -> LockSupport.unpark(thread));
        for (long start = System.nanoTime(); !answer.isDone(); ) {
            if (System.nanoTime() - start > ANSWER_NANOS) {
                throw new IOException("the follower does not answer");
            }
            if (nanosUntilHeartbeat() <= 0) {
                heartbeat();
            }
            parkUntilHeartbeat();
        }
        return answer.join();
    }

    private void awaitWork() throws InterruptedException {
        idle = true;
        while (!hasAppendEntries() && !owesCommit() && nanosUntilHeartbeat() > 0) {
            parkUntilHeartbeat();
        }
        idle = false;
    }

    /** Someone waits for definitions to be applied everywhere. Data can wait for the next request. */
    private boolean owesCommit() {
        return data.group == Keys.DEFINITIONS_GROUP && getRaftLog().getLastCommittedIndex() > sentCommitIndex;
    }

    private long nanosUntilHeartbeat() {
        return heartbeatWanted ? 0 : sentNanos + HEARTBEAT_NANOS - System.nanoTime();
    }

    private void parkUntilHeartbeat() throws InterruptedException {
        LockSupport.parkNanos(nanosUntilHeartbeat());
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
    }

    @Override
    public void notifyLogAppender() {
        if (idle) {
            LockSupport.unpark(thread);
        }
    }

    @Override
    public void triggerHeartbeat() {
        heartbeatWanted = true;
        LockSupport.unpark(thread);
    }

    @Override
    public long getCallId() {
        return CallId.get();
    }

    @Override
    public Comparator<Long> getCallIdComparator() {
        return CallId.getComparator();
    }
}
