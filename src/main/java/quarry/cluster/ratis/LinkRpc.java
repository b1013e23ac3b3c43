package quarry.cluster.ratis;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Collection;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionReplyProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.rpc.RpcFactory;
import org.apache.ratis.rpc.RpcType;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.RaftServerRpc;
import org.apache.ratis.server.ServerFactory;
import org.apache.ratis.server.leader.FollowerInfo;
import org.apache.ratis.server.leader.LeaderState;
import org.apache.ratis.server.leader.LogAppender;
import org.apache.ratis.thirdparty.com.google.protobuf.MessageLite;
import org.apache.ratis.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** Plugs Ratis into Quarry's links, for one group. Entries go through an {@link Appender}, and elections through here. */
final class LinkRpc implements ServerFactory, RaftServerRpc {
    private static final String PARAMETER = "quarry.rpc";

    /** Ratis makes one from its name. */
    public static final class Type implements RpcType {
        @Override
        public String name() {
            return Type.class.getName();
        }

        @Override
        public RpcFactory newFactory(Parameters parameters) {
            return parameters.getNonNull(PARAMETER, LinkRpc.class);
        }
    }

    private final Peers peers;
    private final GroupData data;
    private final VoteFile vote;
    private final GroupMachine machine;
    private final Followers followers;

    LinkRpc(Peers peers, GroupData data, VoteFile vote, GroupMachine machine, Followers followers) {
        this.peers = peers;
        this.data = data;
        this.vote = vote;
        this.machine = machine;
        this.followers = followers;
    }

    Parameters asParameters() {
        Parameters parameters = new Parameters();
        parameters.put(PARAMETER, this, LinkRpc.class);
        return parameters;
    }

    @Override
    public RpcType getRpcType() {
        return new Type();
    }

    @Override
    public RaftServerRpc newRaftServerRpc(RaftServer server) {
        return this;
    }

    @Override
    public LogAppender newLogAppender(RaftServer.Division division, LeaderState leader, FollowerInfo follower) {
        return new Appender(division, leader, follower, peers, data, machine, followers);
    }

    @Override
    public RequestVoteReplyProto requestVote(RequestVoteRequestProto request) throws IOException {
        machine.requireRoom();
        if (!request.getPreVote()) {
            // A candidate has voted for itself.
            vote.keep(request.getCandidateTerm());
        }
        return RequestVoteReplyProto.parseFrom(call(Operation.VOTE, request.getServerRequest(), request));
    }

    @Override
    public StartLeaderElectionReplyProto startLeaderElection(StartLeaderElectionRequestProto request)
            throws IOException {
        return StartLeaderElectionReplyProto.parseFrom(
                call(Operation.START_ELECTION, request.getServerRequest(), request));
    }

    private byte[] call(Operation operation, RaftRpcRequestProto envelope, MessageLite request) throws IOException {
        String node = MemberId.parse(envelope.getReplyId().toStringUtf8()).name();
        return IOUtils.getFromFuture(
                peers.call(node, operation, data.group, request.toByteArray())
                        .orTimeout(RaftTuning.MAX_ELECTION_MILLIS, TimeUnit.MILLISECONDS),
                () -> operation);
    }

    @Override
    public AppendEntriesReplyProto appendEntries(AppendEntriesRequestProto request) {
        throw new UnsupportedOperationException("only Ratis's own appender calls this");
    }

    @Override
    public InstallSnapshotReplyProto installSnapshot(InstallSnapshotRequestProto request) {
        throw new UnsupportedOperationException("only Ratis's own appender calls this");
    }

    // Links are opened by name when they are needed, and outlive the group, so nothing is left to do for the rest.

    @Override
    public @Nullable InetSocketAddress getInetSocketAddress() {
        return null;
    }

    @Override
    public void addRaftPeers(Collection<RaftPeer> added) {}

    @Override
    public void handleException(RaftPeerId peer, Exception failure, boolean reconnect) {}

    @Override
    public void start() {}

    @Override
    public void close() {}
}
