package quarry.cluster.ratis;

import java.io.IOException;
import java.util.List;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.thirdparty.com.google.protobuf.CodedInputStream;
import org.apache.ratis.thirdparty.com.google.protobuf.CodedOutputStream;
import quarry.store.Batch;
import quarry.store.Family;

/** Turns batches into bytes and back, leaving out what is spilled. A change is a tag, a key and perhaps an operand. */
final class BatchCodec {
    private static final int PUT = 0x00;
    private static final int DELETE = 0x10;
    private static final int DELETE_RANGE = 0x20;
    private static final int KIND_BITS = 0xF0;

    /** The order is part of the log's format. */
    private static final List<Family> FAMILIES = List.of(
            Family.DEFINITIONS,
            Family.CHUNKS,
            Family.QUEUE_STATE,
            Family.SCHEDULE,
            Family.DEDUPLICATION,
            Family.TRANSACTIONS);

    private BatchCodec() {}

    private interface Output {
        void change(int tag, byte[]... fields) throws IOException;
    }

    private record Replicated(Output out) implements Batch.Target<IOException> {
        @Override
        public void put(Family family, byte[] key, byte[] value) throws IOException {
            change(PUT, family, key, value);
        }

        @Override
        public void delete(Family family, byte[] key) throws IOException {
            change(DELETE, family, key);
        }

        @Override
        public void deleteRange(Family family, byte[] from, byte[] to) throws IOException {
            change(DELETE_RANGE, family, from, to);
        }

        private void change(int kind, Family family, byte[]... fields) throws IOException {
            if (family != Family.SPILL) {
                out.change(kind | FAMILIES.indexOf(family), fields);
            }
        }
    }

    /** Measures first, so that each value is copied once. */
    static byte[] encode(List<Batch> batches) throws IOException {
        int[] size = {0};
        visit(batches, (tag, fields) -> {
            size[0]++;
            for (byte[] field : fields) {
                size[0] = Math.addExact(size[0], CodedOutputStream.computeByteArraySizeNoTag(field));
            }
        });
        byte[] bytes = new byte[size[0]];
        CodedOutputStream out = CodedOutputStream.newInstance(bytes);
        visit(batches, (tag, fields) -> {
            out.writeRawByte(tag);
            for (byte[] field : fields) {
                out.writeByteArrayNoTag(field);
            }
        });
        return bytes;
    }

    private static void visit(List<Batch> batches, Output out) throws IOException {
        for (Batch batch : batches) {
            batch.applyTo(new Replicated(out));
        }
    }

    static Batch decode(ByteString bytes) throws IOException {
        Batch batch = new Batch();
        for (CodedInputStream in = bytes.newCodedInput(); !in.isAtEnd(); ) {
            int tag = in.readRawByte() & 0xFF;
            if ((tag & ~KIND_BITS) >= FAMILIES.size()) {
                throw new IOException("a change has the unknown tag " + tag);
            }
            Family family = FAMILIES.get(tag & ~KIND_BITS);
            switch (tag & KIND_BITS) {
                case PUT -> batch.put(family, in.readByteArray(), in.readByteArray());
                case DELETE -> batch.delete(family, in.readByteArray());
                case DELETE_RANGE -> batch.deleteRange(family, in.readByteArray(), in.readByteArray());
                default -> throw new IOException("a change has the unknown tag " + tag);
            }
        }
        return batch;
    }
}
