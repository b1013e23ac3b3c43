package quarry.cluster.ratis;

import quarry.message.ByteReader;
import quarry.message.ByteWriter;

/**
 * What the store says about one node's copy of a group. It changes in the same write as the group's keys.
 *
 * @param logBase the index that this replica's log began behind
 */
record ReplicaRecord(Condition condition, long logBase, Mark mark) {
    enum Condition {
        /** The keys are as of the mark, and the log goes on from there. */
        WHOLE,
        /** The keys are as of the mark, but any log on disk is from before that and must go. */
        AWAITING_LOG,
        /**
         * The keys are worthless until a snapshot has arrived. The mark and the log stay as they were, because the
         * replica's vote may be needed to elect whoever sends it.
         */
        PARTIAL
    }

    static final ReplicaRecord NOTHING = new ReplicaRecord(Condition.PARTIAL, -1, Mark.NONE);

    static ReplicaRecord startingAt(Mark mark) {
        return new ReplicaRecord(Condition.AWAITING_LOG, mark.index(), mark);
    }

    ReplicaRecord in(Condition next) {
        return new ReplicaRecord(next, logBase, mark);
    }

    ReplicaRecord at(Mark next) {
        return new ReplicaRecord(condition, logBase, next);
    }

    byte[] encode() {
        return mark.writeTo(new ByteWriter().writeText(condition.name()).writeLong(logBase))
                .finish();
    }

    static ReplicaRecord decode(byte[] bytes) {
        ByteReader in = new ByteReader(bytes);
        return new ReplicaRecord(in.readConstant(Condition.class), in.readLong(), Mark.read(in));
    }
}
