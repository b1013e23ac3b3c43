package quarry.cluster.ratis;

import java.util.List;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.RaftConfigurationProto;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;

/**
 * How far a group's data has come, with all else that applying the next entry depends on. It is the same on every replica
 * at the same index, and with the group's keys it makes a snapshot.
 *
 * @param session the only one whose entries count, or zero
 * @param sequence the number that the session's next entry must have
 * @param configuration Ratis's latest configuration entry
 * @param roster the latest that this group has committed, which only group 0 does
 */
record Mark(TermIndex position, long session, long sequence, ByteString configuration, Roster roster) {
    static final Mark NONE = new Mark(TermIndex.valueOf(0, -1), 0, 0, ByteString.EMPTY, Roster.NONE);

    /** A group starts behind a snapshot, so that data which a founder brings along reaches those who join. */
    static Mark founding(List<MemberId> founders) {
        TermIndex start = TermIndex.valueOf(1, 1);
        RaftConfigurationProto.Builder configuration = RaftConfigurationProto.newBuilder();
        founders.forEach(founder -> configuration.addPeers(founder.toPeer().getRaftPeerProto()));
        return new Mark(start, 0, 0, entryOf(start, configuration.build()), Roster.NONE);
    }

    static ByteString entryOf(TermIndex position, RaftConfigurationProto configuration) {
        return LogEntryProto.newBuilder()
                .setTerm(position.getTerm())
                .setIndex(position.getIndex())
                .setConfigurationEntry(configuration)
                .build()
                .toByteString();
    }

    long index() {
        return position.getIndex();
    }

    boolean exists() {
        return index() >= 0;
    }

    /** A session does not outlast its leader's term. */
    Mark at(TermIndex next) {
        return new Mark(next, next.getTerm() == position.getTerm() ? session : 0, sequence, configuration, roster);
    }

    Mark expecting(long nextSession, long nextSequence) {
        return new Mark(position, nextSession, nextSequence, configuration, roster);
    }

    Mark with(RaftConfigurationProto next) {
        return new Mark(position, session, sequence, entryOf(position, next), roster);
    }

    Mark with(Roster next) {
        return new Mark(position, session, sequence, configuration, next);
    }

    ByteWriter writeTo(ByteWriter out) {
        return out.writeLong(position.getTerm())
                .writeLong(position.getIndex())
                .writeLong(session)
                .writeLong(sequence)
                .writeLongString(configuration.toByteArray())
                .writeBytes(roster.encode());
    }

    static Mark read(ByteReader in) {
        return new Mark(
                TermIndex.valueOf(in.readLong(), in.readLong()),
                in.readLong(),
                in.readLong(),
                ByteString.copyFrom(in.readLongString()),
                Roster.decode(in));
    }
}
