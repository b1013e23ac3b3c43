package quarry.cluster.ratis;

import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.thirdparty.com.google.protobuf.UnsafeByteOperations;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;

/** What Quarry puts into a Raft log. A payload of any size is some {@link Kind#PART}s and an entry that says what it is. */
record Entry(Kind kind, long session, long sequence, ByteString bytes) {
    /** The order is part of the log's format. */
    enum Kind {
        /** Opens the session that is named after this entry's index, and ends any other. */
        OPENING,
        PART,
        BATCH,
        DEFINITIONS,
        ROSTER
    }

    static final Entry OPENING = new Entry(Kind.OPENING, 0, 0, ByteString.EMPTY);

    private static final int HEADER_BYTES = 1 + 2 * Long.BYTES;

    @SuppressWarnings("EnumOrdinal")
    ByteString encode() {
        ByteWriter header = new ByteWriter(HEADER_BYTES).writeOctet(kind.ordinal());
        return UnsafeByteOperations.unsafeWrap(
                        header.writeLong(session).writeLong(sequence).finish())
                .concat(bytes);
    }

    static Entry decode(ByteString data) {
        ByteReader header = new ByteReader(
                data.substring(0, Math.min(HEADER_BYTES, data.size())).toByteArray());
        return new Entry(
                header.readChoice(Kind.values()), header.readLong(), header.readLong(), data.substring(HEADER_BYTES));
    }
}
