package quarry.store.rocks;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;

/** Walks one family of a damaged store. An iterator ends at the first damage, so this looks for the key behind each. */
record ReadableKeys(RocksDB rocks, ColumnFamilyHandle family) {
    /** How far beyond the last good key's length the search tells keys apart. */
    private static final int EXTRA_KEY_BYTES = 32;

    /** From one key up to, but without, another. */
    @SuppressWarnings("ArrayRecordComponent")
    record Range(byte[] from, byte[] to) {
        /** No group has the highest number. */
        static final Range ALL = new Range(new byte[0], new byte[] {-1, -1});
    }

    /** Returns the parts of the range that could not be read. */
    List<Range> walk(Range range, BiConsumer<byte[], byte[]> action) {
        List<Range> gaps = new ArrayList<>();
        for (byte[] from = range.from; Arrays.compareUnsigned(from, range.to) < 0; ) {
            byte[] failedAt = readFrom(from, range.to, (key, value) -> {
                action.accept(key, value);
                return true;
            });
            if (failedAt == null) {
                break;
            }
            from = nextReadable(failedAt, range.to);
            gaps.add(new Range(failedAt, from));
        }
        return gaps;
    }

    /** Returns the lowest key that may be lost, or null if there was no damage. */
    private byte @Nullable [] readFrom(byte[] from, byte[] to, BiPredicate<byte[], byte[]> goesOn) {
        byte[] next = from;
        try (Slice bound = new Slice(to);
                ReadOptions options = new ReadOptions().setIterateUpperBound(bound);
                RocksIterator entries = rocks.newIterator(family, options)) {
            for (entries.seek(from); entries.isValid(); entries.next()) {
                byte[] key = entries.key();
                if (!goesOn.test(key, entries.value())) {
                    return null;
                }
                next = Arrays.copyOf(key, key.length + 1);
            }
            entries.status();
            return null;
        } catch (RocksDBException damage) {
            return next;
        }
    }

    /** Takes keys for numbers, strides ever further until one can be read, and then halves the last stride. */
    private byte[] nextReadable(byte[] failedAt, byte[] to) {
        int width = Math.max(failedAt.length, to.length) + EXTRA_KEY_BYTES;
        BigInteger end = numberOf(to, width);
        Predicate<BigInteger> isReadable = number ->
                number.compareTo(end) >= 0 || readFrom(keyOf(number, width), to, (key, value) -> false) == null;
        BigInteger bad = numberOf(failedAt, width);
        BigInteger stride = BigInteger.ONE;
        for (; !isReadable.test(bad.add(stride)); stride = stride.shiftLeft(1)) {
            bad = bad.add(stride);
        }
        for (stride = stride.shiftRight(1); stride.signum() > 0; stride = stride.shiftRight(1)) {
            bad = isReadable.test(bad.add(stride)) ? bad : bad.add(stride);
        }
        BigInteger good = bad.add(BigInteger.ONE);
        return good.compareTo(end) >= 0 ? to : keyOf(good, width);
    }

    private static BigInteger numberOf(byte[] key, int width) {
        return new BigInteger(1, Arrays.copyOf(key, width));
    }

    private static byte[] keyOf(BigInteger number, int width) {
        byte[] marked = number.setBit(width * Byte.SIZE).toByteArray();
        return Arrays.copyOfRange(marked, marked.length - width, marked.length);
    }
}
