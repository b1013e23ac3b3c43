package quarry.cluster.ratis;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftClientAsynchronousProtocol;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.SetConfigurationRequest;
import org.apache.ratis.protocol.TransferLeadershipRequest;
import org.apache.ratis.rpc.CallId;
import org.apache.ratis.server.RaftConfiguration;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.server.storage.RaftStorage;
import quarry.cluster.ClusterException;
import quarry.cluster.Replication;
import quarry.meter.Histogram;

/** One run of a Ratis server that has one group. For any thread; what submits to Ratis may have to wait. */
final class Consensus implements AutoCloseable {
    /** A replica is current while it lags by less than this. */
    private static final long CURRENT_MILLIS = 1500;

    final int group;
    final GroupMachine machine;
    final Followers followers;
    final Inbox inbox;
    final RaftServer server;

    private final RaftServer.Division division;
    private final RaftGroupId groupId;
    private final Histogram commitTimes;
    private final ClientId clientId = ClientId.randomId();
    private volatile CompletableFuture<?> reconfiguration = CompletableFuture.completedFuture(0);

    Consensus(Member member, GroupData data, LogFiles files, VoteFile vote, Runnable onRoleChange) throws IOException {
        group = data.group;
        groupId = files.groupId();
        commitTimes = member.commitTimes;
        machine = new GroupMachine(member, data, onRoleChange);
        followers = new Followers(member.id);
        RaftProperties properties = RaftTuning.properties(
                files.root(), member.roster().homeOf(group).equals(member.id.name()));
        server = RaftServer.newBuilder()
                .setServerId(member.id.toPeer().getId())
                .setGroup(RaftGroup.valueOf(groupId))
                .setOption(RaftStorage.StartupOption.RECOVER)
                .setStateMachine(machine)
                .setProperties(properties)
                .setParameters(new LinkRpc(member.peers, data, vote, machine, followers).asParameters())
                .build();
        try {
            server.start();
        } catch (IOException | RuntimeException e) {
            server.close();
            throw e;
        }
        division = server.getDivision(groupId);
        inbox = new Inbox(member, data, vote, machine, division);
    }

    /** Ratis closes a group by itself after some errors, and when it finds that it is no member. */
    boolean isAlive() {
        return division.getInfo().isAlive() && !machine.logFoundNoRoom();
    }

    boolean leads() {
        return isAlive() && division.getInfo().isLeader();
    }

    /** It leads, and has applied all that earlier leaders committed. */
    boolean isReadyLeader() {
        return leads() && division.getInfo().isLeaderReady();
    }

    long term() {
        return division.getInfo().getCurrentTerm();
    }

    Optional<String> leader() {
        return Optional.ofNullable(division.getInfo().getLeaderId())
                .map(id -> MemberId.of(id).name());
    }

    RaftLog log() {
        return division.getRaftLog();
    }

    List<MemberId> voters() {
        return MemberId.of(division.getRaftConf().getCurrentPeers());
    }

    long configurationIndex() {
        return division.getRaftConf().getLogEntryIndex();
    }

    boolean isSettled() {
        RaftConfiguration configuration = division.getRaftConf();
        return reconfiguration.isDone()
                && configuration.getPreviousPeers().isEmpty()
                && configuration.getLogEntryIndex() <= log().getLastCommittedIndex();
    }

    boolean heardMajorityWithin(long millis) {
        return followers.majorityConfirmedSince(
                System.nanoTime() - TimeUnit.MILLISECONDS.toNanos(millis), division.getRaftConf());
    }

    Report.Lead describeLead(long logBytes) {
        RaftConfiguration configuration = division.getRaftConf();
        List<MemberId> replicas = MemberId.of(configuration.getAllPeers());
        List<MemberId> current =
                followers.with(follower -> follower.lagsLessThan(CURRENT_MILLIS) && replicas.contains(follower.id));
        long settledAt = isSettled() ? configuration.getLogEntryIndex() : Report.Lead.UNSETTLED;
        return new Report.Lead(group, term(), replicas, current, settledAt, logBytes);
    }

    Replication.Replica describe(long logBytes) {
        long committed = log().getLastCommittedIndex();
        Replication.Lead lead = null;
        if (isReadyLeader()) {
            Report.Lead led = describeLead(logBytes);
            lead = new Replication.Lead(
                    led.replicas().size(), led.current().size(), followers.entriesBehind(committed));
        }
        return new Replication.Replica(
                group, term(), leader().isPresent(), committed, machine.appliedIndex(), logBytes, lead);
    }

    /** Gives the entry's index once it is applied here. Going through the server would cost a change of thread. */
    CompletableFuture<Long> submit(Entry entry) {
        RaftClientRequest request = RaftClientRequest.newBuilder()
                .setClientId(clientId)
                .setServerId(server.getId())
                .setGroupId(groupId)
                .setCallId(CallId.getAndIncrement())
                .setMessage(Message.valueOf(entry.encode()))
                .setType(RaftClientRequest.writeRequestType())
                .build();
        long startNanos = System.nanoTime();
        return outcomeOf(() -> ((RaftClientAsynchronousProtocol) division).submitClientRequestAsync(request))
                .thenApply(index -> {
                    synchronized (commitTimes) {
                        commitTimes.record(System.nanoTime() - startNanos);
                    }
                    return index;
                });
    }

    /** Gives an index that no entry was committed beyond at the time of the call. */
    CompletableFuture<Long> readIndex() {
        long term = term();
        if (!isReadyLeader()) {
            return CompletableFuture.failedFuture(new ClusterException("the group has a new leader"));
        }
        long committed = log().getLastCommittedIndex();
        return followers
                .confirmLeadership(division.getRaftConf())
                .orTimeout(RaftTuning.MAX_ELECTION_MILLIS, TimeUnit.MILLISECONDS)
                .thenApply(confirmed -> {
                    if (term() != term) {
                        throw new ClusterException("the group has a new leader");
                    }
                    return committed;
                });
    }

    CompletableFuture<?> transferTo(MemberId successor) {
        return outcomeOf(() -> server.transferLeadershipAsync(new TransferLeadershipRequest(
                clientId,
                server.getId(),
                groupId,
                CallId.getAndIncrement(),
                successor.toPeer().getId(),
                RaftTuning.MAX_ELECTION_MILLIS)));
    }

    /** Ratis lets a newcomer catch up before it counts. */
    CompletableFuture<?> reconfigure(List<MemberId> voters) {
        reconfiguration = outcomeOf(() -> server.setConfigurationAsync(new SetConfigurationRequest(
                clientId,
                server.getId(),
                groupId,
                CallId.getAndIncrement(),
                voters.stream().map(MemberId::toPeer).toList())));
        return reconfiguration;
    }

    private interface Request {
        CompletableFuture<RaftClientReply> submit() throws IOException;
    }

    /** Ratis reports a refusal in three ways. */
    private static CompletableFuture<Long> outcomeOf(Request request) {
        try {
            return request.submit().thenApply(reply -> {
                if (!reply.isSuccess()) {
                    throw new ClusterException(String.valueOf(reply.getException()));
                }
                return reply.getLogIndex();
            });
        } catch (IOException | RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
