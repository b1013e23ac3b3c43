package quarry.cluster.ratis;

import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.thirdparty.com.google.protobuf.InvalidProtocolBufferException;
import quarry.cluster.ClusterException;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;

/** A follower's answer to entries or a heartbeat: Ratis's reply, and what the leader should know beyond that. */
@SuppressWarnings("EnumOrdinal")
record Answer(Readiness readiness, AppendEntriesReplyProto reply) {
    /** The order is part of the protocol. */
    enum Readiness {
        NEEDS_SNAPSHOT,
        /** It does not want to lead. */
        ABSTAINING,
        /** Its store is too far behind its log to take over without a pause. */
        APPLYING,
        READY
    }

    /** From a node that has nothing of the group, so that Ratis does not run for it. */
    static final Answer NO_REPLICA = new Answer(Readiness.NEEDS_SNAPSHOT, AppendEntriesReplyProto.getDefaultInstance());

    byte[] encode() {
        return new ByteWriter()
                .writeOctet(readiness.ordinal())
                .writeBytes(reply.toByteArray())
                .finish();
    }

    static Answer decode(byte[] bytes) {
        try {
            return new Answer(
                    new ByteReader(bytes).readChoice(Readiness.values()),
                    AppendEntriesReplyProto.parser().parseFrom(bytes, 1, bytes.length - 1));
        } catch (InvalidProtocolBufferException e) {
            throw new ClusterException("a follower's answer is malformed: " + e.getMessage(), e);
        }
    }
}
