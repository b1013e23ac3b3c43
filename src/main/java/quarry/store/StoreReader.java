package quarry.store;

import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import quarry.message.ByteReader;

/** Blocking reads. Damaged data is a {@link StoreException}. */
public interface StoreReader {
    interface Visitor {
        /** Returns whether to go on. The value's array is used again after the call, so what is kept must be copied. */
        boolean visit(byte[] key, ByteReader value);
    }

    byte @Nullable [] get(Family family, byte[] key);

    /** Visits entries in key order, from {@code from} up to, but without, {@code to}. */
    void scan(Family family, byte[] from, byte[] to, Visitor visitor);

    default void forEachWithPrefix(Family family, byte[] prefix, BiConsumer<byte[], byte[]> action) {
        scan(family, prefix, Keys.after(prefix), (key, value) -> {
            action.accept(key, value.readRest());
            return true;
        });
    }
}
