package quarry.cluster.ratis;

import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.thirdparty.com.google.protobuf.CodedInputStream;
import org.apache.ratis.thirdparty.com.google.protobuf.UnsafeByteOperations;
import quarry.cluster.ClusterException;
import quarry.cluster.link.Address;
import quarry.message.ByteReader;

/** Answers what other nodes ask of a running member. It is called on the links' loop, and leaves that to block. */
final class Requests {
    private final Member member;
    private final Replicas replicas;
    private final Leaders leaders;
    private final Registrar registrar;

    Requests(Member member, Replicas replicas, Leaders leaders, Registrar registrar) {
        this.member = member;
        this.replicas = replicas;
        this.leaders = leaders;
        this.registrar = registrar;
    }

    CompletableFuture<byte[]> answer(Operation operation, int group, byte[] body) throws IOException {
        return switch (operation) {
            case APPEND, HEARTBEAT -> append(group, body);
            case READ_INDEX -> leaders.answerReadIndex(group, new ByteReader(body));
            case PROPOSE -> leaders.answerProposal(Entry.Kind.DEFINITIONS, body);
            default -> offLoop(() -> answerBlocking(operation, group, body));
        };
    }

    <T> CompletableFuture<T> offLoop(Callable<T> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        member.workers.execute(() -> {
            try {
                result.complete(work.call());
            } catch (Exception e) {
                result.completeExceptionally(e);
            }
        });
        return result;
    }

    private CompletableFuture<byte[]> append(int group, byte[] body) throws IOException {
        CodedInputStream in = UnsafeByteOperations.unsafeWrap(body).newCodedInput();
        in.enableAliasing(true);
        AppendEntriesRequestProto request = AppendEntriesRequestProto.parseFrom(in);
        checkAddressee(request.getServerRequest());
        Optional<Replica> replica =
                replicas.find(group).filter(found -> found.data.record().mark().exists());
        if (replica.isPresent()) {
            return replica.get().running().inbox.receive(request).thenApply(Answer::encode);
        }
        return CompletableFuture.completedFuture(Answer.NO_REPLICA.encode());
    }

    private byte[] answerBlocking(Operation operation, int group, byte[] body)
            throws IOException, InterruptedException {
        ByteReader fields = new ByteReader(body);
        switch (operation) {
            case VOTE -> {
                var request = RequestVoteRequestProto.parseFrom(body);
                var reply = serverFor(group, request.getServerRequest()).requestVote(request);
                if (!request.getPreVote()) {
                    replicaOf(group).vote.keep(reply.getTerm());
                }
                return reply.toByteArray();
            }
            case START_ELECTION -> {
                var request = StartLeaderElectionRequestProto.parseFrom(body);
                return serverFor(group, request.getServerRequest())
                        .startLeaderElection(request)
                        .toByteArray();
            }
            case BEGIN_SNAPSHOT -> {
                return replicas.getOrAdd(group, ReplicaRecord.NOTHING).beginSnapshot(fields);
            }
            case CONTINUE_SNAPSHOT -> replicaOf(group).continueSnapshot(body);
            case FINISH_SNAPSHOT -> replicaOf(group).finishSnapshot(fields.readLong());
            default -> {
                return changeRoster(operation, fields);
            }
        }
        return Leaders.DONE;
    }

    private byte[] changeRoster(Operation operation, ByteReader fields) {
        if (!registrar.isInOffice()) {
            return Peers.NOTHING;
        }
        if (operation == Operation.ADD_NODE) {
            registrar.add(fields.readText(), Address.parse(fields.readText()));
        } else {
            registrar.remove(fields.readText());
        }
        return member.roster().encode();
    }

    private RaftServer serverFor(int group, RaftRpcRequestProto envelope) {
        checkAddressee(envelope);
        return replicaOf(group).running().server;
    }

    /** Ratis would answer in the name of whoever was asked. */
    private void checkAddressee(RaftRpcRequestProto envelope) {
        if (!envelope.getReplyId().toStringUtf8().equals(member.id.toString())) {
            throw new ClusterException("the request is for another node of this name");
        }
    }

    private Replica replicaOf(int group) {
        return replicas.find(group).orElseThrow(() -> new ClusterException("this node has no group " + group));
    }
}
