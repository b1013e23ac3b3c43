package quarry.cluster.ratis;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.thirdparty.com.google.protobuf.UnsafeByteOperations;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;
import quarry.cluster.ClusterException;
import quarry.cluster.ratis.ReplicaRecord.Condition;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;
import quarry.store.Keys;

/**
 * This node's copy of one group: its keys, its log, and the Ratis server that runs on them. A snapshot replaces the keys
 * in place, so it needs no room of its own, and then Ratis starts afresh. Each step leaves a state to restart from.
 */
final class Replica {
    private static final Logger LOG = Logger.getLogger(Replica.class);

    private static final class Arrival {
        final long transfer;
        final Mark mark;
        final long startNanos = System.nanoTime();
        long bytes;

        Arrival(long transfer, Mark mark) {
            this.transfer = transfer;
            this.mark = mark;
        }
    }

    final int group;
    final GroupData data;
    final LogFiles files;
    final VoteFile vote;

    private final Member member;
    private final Runnable onRoleChange;
    private volatile @Nullable Consensus consensus;
    private @Nullable Arrival arrival;
    private boolean awaitsRoom;

    Replica(Member member, GroupData data, Runnable onRoleChange) {
        this.member = member;
        this.data = data;
        this.group = data.group;
        this.files = member.folder.logOf(group);
        this.vote = files.newVoteFile();
        this.onRoleChange = onRoleChange;
    }

    Optional<Consensus> consensus() {
        return Optional.ofNullable(consensus).filter(Consensus::isAlive);
    }

    /** Starts Ratis, unless it runs or there is nothing for it to start from. */
    synchronized void ensureRunning() throws IOException, InterruptedException {
        if (consensus != null && vote.hasMissedAWrite()) {
            consensus.machine.noteNoRoom();
        }
        if (consensus().isPresent() || !data.record().mark().exists() || member.isStopping()) {
            return;
        }
        boolean memoryIsStale = consensus == null;
        if (consensus != null && consensus.machine.logFoundNoRoom()) {
            awaitRoom();
        }
        stop();
        if (awaitsRoom && !FullDisk.isOver(member.folder)) {
            return;
        }
        try {
            start(memoryIsStale);
        } catch (IOException | CompletionException e) {
            if (!FullDisk.caused(e)) {
                throw e;
            }
            awaitRoom();
        }
    }

    private void awaitRoom() {
        awaitsRoom = true;
        LOG.warnf("The log of group %d waits for room on its disk", group);
    }

    private void start(boolean memoryIsStale) throws IOException, InterruptedException {
        if (awaitsRoom) {
            files.verify(data.record());
        }
        if (data.record().condition() == Condition.AWAITING_LOG) {
            files.reset();
            data.settle(data.record().in(Condition.WHOLE));
        }
        if (group == Keys.DEFINITIONS_GROUP && memoryIsStale && data.isWhole()) {
            member.await(member.definitions.load());
        }
        files.startFrom(data.record().mark());
        vote.keep(0);
        consensus = new Consensus(member, data, files, vote, onRoleChange);
        if (awaitsRoom) {
            awaitsRoom = false;
            LOG.infof("The log of group %d has room again", group);
        }
        member.watchBell.ring();
    }

    synchronized void stop() throws IOException {
        Consensus running = consensus;
        consensus = null;
        if (running != null) {
            running.close();
        }
    }

    /** Takes a snapshot up, or answers with an index that the leader's log can go on from instead. */
    synchronized byte[] beginSnapshot(ByteReader offer) throws IOException {
        long transfer = offer.readLong();
        if (!MemberId.parse(offer.readText()).equals(member.id)) {
            throw new ClusterException("the snapshot is for an earlier node of this name");
        }
        long leaderLogStart = offer.readLong();
        Mark mark = Mark.read(offer);
        if (data.isWhole()) {
            long committed = running().log().getLastCommittedIndex();
            if (committed >= Math.min(leaderLogStart, mark.index()) || logHas(mark)) {
                return new ByteWriter()
                        .writeLong(logHas(mark) ? Math.max(committed, mark.index()) : committed)
                        .finish();
            }
        } else if (mark.index() < data.record().mark().index()) {
            throw new ClusterException("the snapshot is older than this node's log");
        }
        arrival = new Arrival(transfer, mark);
        data.erase();
        return Peers.NOTHING;
    }

    synchronized void continueSnapshot(byte[] portion) throws IOException {
        arrivalOf(new ByteReader(portion).readLong()).bytes += portion.length;
        data.writeUnmarked(List.of(
                BatchCodec.decode(UnsafeByteOperations.unsafeWrap(portion).substring(Long.BYTES))));
    }

    synchronized void finishSnapshot(long transfer) throws IOException, InterruptedException {
        Arrival arrived = arrivalOf(transfer);
        // Entries behind the snapshot's may have been counted towards a majority.
        boolean keepsLog = data.record().mark().exists() && logHas(arrived.mark);
        arrival = null;
        stop();
        data.settle(
                keepsLog ? data.record().at(arrived.mark).in(Condition.WHOLE) : ReplicaRecord.startingAt(arrived.mark));
        member.learn(arrived.mark.roster());
        ensureRunning();
        LOG.infof(
                "Received a snapshot of group %d: %d MB in %d s",
                group,
                arrived.bytes / 1_000_000,
                TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - arrived.startNanos));
    }

    private Arrival arrivalOf(long transfer) {
        if (arrival == null || arrival.transfer != transfer) {
            throw new ClusterException("the snapshot was given up for another");
        }
        return arrival;
    }

    private boolean logHas(Mark mark) {
        return running().log().contains(mark.position());
    }

    Consensus running() {
        return consensus().orElseThrow(() -> new ClusterException("group " + group + " does not run on this node now"));
    }

    /** Gives the disk space back, unless this replica knows of a later configuration than the one that left it out. */
    synchronized void dropIfLeftOutAt(long configurationIndex) throws IOException {
        if (consensus()
                .filter(run -> run.configurationIndex() <= configurationIndex)
                .isPresent()) {
            stop();
            arrival = null;
            data.erase();
            data.settle(ReplicaRecord.NOTHING);
            files.reset();
            LOG.infof("This node no longer keeps a copy of group %d", group);
        }
    }
}
