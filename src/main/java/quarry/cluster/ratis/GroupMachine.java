package quarry.cluster.ratis;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.RaftConfigurationProto;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftGroupMemberId;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.storage.FileInfo;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.apache.ratis.statemachine.TransactionContext;
import org.apache.ratis.statemachine.impl.BaseStateMachine;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.jspecify.annotations.Nullable;
import quarry.cluster.ClusterException;
import quarry.message.ByteReader;
import quarry.store.Batch;

/**
 * Applies a group's committed entries to the store, on Ratis's thread and one at a time. To Ratis, the store as it was at
 * the start is the only snapshot: Quarry trims the log and sends snapshots itself.
 */
final class GroupMachine extends BaseStateMachine {
    private record StoreAtStart(TermIndex getTermIndex, List<FileInfo> getFiles) implements SnapshotInfo {}

    private record Waiter(long index, CompletableFuture<Long> reached) {}

    private interface Step {
        void run() throws IOException, InterruptedException;
    }

    private final Member member;
    private final GroupData data;
    private final Runnable onRoleChange;
    private final SnapshotInfo storeAtStart;
    private final List<ByteString> parts = new ArrayList<>();
    private final Queue<Waiter> waiters = new ConcurrentLinkedQueue<>();
    private Mark mark;
    private boolean halted;
    private volatile long appliedIndex;
    private volatile boolean foundNoRoom;
    private volatile @Nullable Session ownSession;

    GroupMachine(Member member, GroupData data, Runnable onRoleChange) {
        this.member = member;
        this.data = data;
        this.onRoleChange = onRoleChange;
        mark = data.record().mark();
        appliedIndex = mark.index();
        storeAtStart = new StoreAtStart(mark.position(), List.of());
        setLastAppliedTermIndex(mark.position());
    }

    @Override
    public SnapshotInfo getLatestSnapshot() {
        return storeAtStart;
    }

    void noteNoRoom() {
        foundNoRoom = true;
        member.watchBell.ring();
        onRoleChange.run();
    }

    /** A replica that cannot write must fall silent, so that the others elect one that can. */
    void requireRoom() {
        if (foundNoRoom || member.store.isWaitingForRoom()) {
            throw new ClusterException("the disk of node " + member.id.name() + " is full");
        }
    }

    boolean logFoundNoRoom() {
        return foundNoRoom;
    }

    long appliedIndex() {
        return appliedIndex;
    }

    /** The caller sets the time limit. */
    CompletableFuture<Long> whenApplied(long index) {
        Waiter waiter = new Waiter(index, new CompletableFuture<>());
        waiters.add(waiter);
        wakeWaiters();
        return waiter.reached;
    }

    private void wakeWaiters() {
        waiters.removeIf(waiter ->
                waiter.reached.isDone() || (waiter.index <= appliedIndex && waiter.reached.complete(waiter.index)));
    }

    void leadWith(Session session) {
        ownSession = session;
    }

    @Nullable
    Session openSession() {
        Session session = ownSession;
        return session == null || session.isOver() ? null : session;
    }

    @Override
    public CompletableFuture<Message> applyTransaction(TransactionContext transaction) {
        LogEntryProto logged = transaction.getLogEntry();
        ByteString bytes = logged.getStateMachineLogEntry().getLogData();
        step(TermIndex.valueOf(logged), () -> apply(Entry.decode(bytes)));
        updateLastAppliedTermIndex(logged.getTerm(), logged.getIndex());
        return CompletableFuture.completedFuture(Message.EMPTY);
    }

    @Override
    public void notifyConfigurationChanged(long term, long index, RaftConfigurationProto configuration) {
        step(TermIndex.valueOf(term, index), () -> {
            mark = mark.with(configuration);
            // The stored mark must stay ahead of no part whose payload is still to come.
            if (parts.isEmpty()) {
                store(List.of());
            }
        });
        member.watchBell.ring();
    }

    /** Once one entry is left out, all later ones are. */
    private void step(TermIndex position, Step step) {
        halted |= member.isStopping() || !data.isWhole();
        if (halted) {
            return;
        }
        try {
            mark = mark.at(position);
            if (mark.session() == 0) {
                parts.clear();
            }
            step.run();
        } catch (IOException | InterruptedException | RuntimeException | OutOfMemoryError e) {
            halted = true;
            member.fail("cannot apply entry " + position.getIndex() + " of group " + data.group, e);
        }
        if (!halted) {
            appliedIndex = position.getIndex();
            wakeWaiters();
        }
    }

    private void apply(Entry entry) throws IOException, InterruptedException {
        if (entry.kind() == Entry.Kind.OPENING) {
            parts.clear();
            mark = mark.expecting(mark.index(), 0);
            store(List.of());
        } else if (entry.session() == mark.session() && entry.sequence() == mark.sequence()) {
            mark = mark.expecting(entry.session(), entry.sequence() + 1);
            parts.add(entry.bytes());
            if (entry.kind() != Entry.Kind.PART) {
                ByteString payload = ByteString.copyFrom(parts);
                parts.clear();
                applyWhole(entry.kind(), payload);
            }
        }
    }

    private void applyWhole(Entry.Kind kind, ByteString payload) throws IOException, InterruptedException {
        Session session = openSession();
        Session.Pending own = session != null && session.id == mark.session() ? session.takeOldest() : null;
        switch (kind) {
            case DEFINITIONS -> applyDefinitions(payload.toByteArray());
            case ROSTER -> applyRoster(Roster.decode(new ByteReader(payload.toByteArray())));
            default -> store(own != null ? own.batches() : List.of(BatchCodec.decode(payload)));
        }
        if (own != null && !halted) {
            own.onApplied().run();
        }
    }

    private void applyDefinitions(byte[] change) throws InterruptedException {
        store(List.of(member.await(member.definitions.apply(change))));
        if (!halted) {
            member.definitions.stored();
        }
    }

    /** Of two rosters that were made from the same one, the first counts. */
    private void applyRoster(Roster roster) throws IOException {
        if (roster.version() > mark.roster().version()) {
            mark = mark.with(roster);
        }
        store(List.of());
        member.learn(mark.roster());
    }

    private void store(List<Batch> batches) {
        halted = !data.advance(batches, mark);
    }

    /** This comes before any entry of the next leader is applied. */
    @Override
    public void notifyNotLeader(Collection<TransactionContext> pendingEntries) {
        Session session = ownSession;
        if (session != null) {
            session.end();
        }
    }

    @Override
    public void notifyLeaderReady() {
        member.electionsWon.incrementAndGet();
        onRoleChange.run();
    }

    @Override
    public void notifyLeaderChanged(RaftGroupMemberId self, RaftPeerId leader) {
        onRoleChange.run();
    }

    @Override
    public void notifyLogFailed(Throwable cause, @Nullable LogEntryProto entry) {
        if (FullDisk.caused(cause)) {
            noteNoRoom();
        } else {
            member.fail("cannot write the log of group " + data.group, cause);
        }
    }
}
