package quarry.store;

import java.util.Arrays;
import quarry.message.ByteWriter;

/** Every key starts with its replication group, so that a snapshot can replace one group and leave the others. */
public final class Keys {
    public static final int DEFINITIONS_GROUP = 0;

    /** The group of a single node's messages. */
    public static final int FIRST_DATA_GROUP = 1;

    public static final int GROUP_BYTES = Short.BYTES;

    private Keys() {}

    public static ByteWriter inGroup(int group) {
        return new ByteWriter().writeShort(group);
    }

    /** The lowest key above all that start with {@code prefix}. */
    public static byte[] after(byte[] prefix) {
        int length = prefix.length;
        while (prefix[length - 1] == (byte) 0xFF) {
            length--;
        }
        byte[] bound = Arrays.copyOf(prefix, length);
        bound[length - 1]++;
        return bound;
    }
}
