package quarry.cluster.ratis;

import java.util.List;
import quarry.cluster.ratis.ReplicaRecord.Condition;
import quarry.store.Batch;
import quarry.store.Family;
import quarry.store.Keys;
import quarry.store.rocks.MemberStore;

/** One group's part of this node's store. For any thread that may block. */
final class GroupData {
    final int group;

    private final MemberStore store;
    private volatile ReplicaRecord record;

    GroupData(int group, MemberStore store, ReplicaRecord record) {
        this.group = group;
        this.store = store;
        this.record = record;
    }

    ReplicaRecord record() {
        return record;
    }

    boolean isWhole() {
        return record.condition() == Condition.WHOLE;
    }

    /** Returns false, and changes nothing, once a snapshot has begun to replace the keys. */
    synchronized boolean advance(List<Batch> batches, Mark mark) {
        if (isWhole()) {
            write(batches, record.at(mark));
        }
        return isWhole();
    }

    /** Returns when the record would survive a power cut, and with it all that was written before. */
    synchronized void settle(ReplicaRecord next) {
        write(List.of(), next);
        store.flush();
    }

    synchronized void erase() {
        write(List.of(erasing(Family.values())), record.in(Condition.PARTIAL));
    }

    private void write(List<Batch> batches, ReplicaRecord next) {
        store.write(group, batches, next.encode());
        record = next;
    }

    /** For what the mark does not count: spills, and the parts of a snapshot. */
    void writeUnmarked(List<Batch> batches) {
        store.write(group, batches, null);
    }

    void clearSpill() {
        writeUnmarked(List.of(erasing(Family.SPILL)));
    }

    private Batch erasing(Family... families) {
        byte[] prefix = Keys.inGroup(group).finish();
        Batch batch = new Batch();
        for (Family family : families) {
            batch.deleteRange(family, prefix, Keys.after(prefix));
        }
        return batch;
    }

    MemberStore.View view() {
        return store.view(group);
    }
}
