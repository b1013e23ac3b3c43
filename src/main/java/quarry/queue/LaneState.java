package quarry.queue;

import quarry.message.ByteReader;
import quarry.message.ByteWriter;

/**
 * What is stored of a lane beside its chunks.
 *
 * @param firstNumber no chunk has a lower one
 * @param count the persistent messages, whose bodies take {@code bytes}
 * @param mark the position below which messages may have been delivered
 */
record LaneState(long firstNumber, long nextNumber, long count, long bytes, long mark) {
    static final LaneState NONE = new LaneState(0, 0, 0, 0, 0);

    static byte[] key(QueueStorage storage, int lane) {
        return storage.key(QueueStorage.Kind.LANE).writeShort(lane).finish();
    }

    static LaneState decode(byte[] value) {
        ByteReader numbers = new ByteReader(value);
        return new LaneState(
                numbers.readLong(), numbers.readLong(), numbers.readLong(), numbers.readLong(), numbers.readLong());
    }

    byte[] encode() {
        return new ByteWriter(5 * Long.BYTES)
                .writeLong(firstNumber)
                .writeLong(nextNumber)
                .writeLong(count)
                .writeLong(bytes)
                .writeLong(mark)
                .finish();
    }
}
