package quarry.queue;

import java.util.function.Consumer;
import java.util.function.Function;
import quarry.store.StoreReader;

/** How a queue gets at its store. */
public interface Reads {
    /** Runs a query elsewhere, passes its result back on the queue's thread, and advances the queue afterwards. */
    <T> void read(Function<StoreReader, T> query, Consumer<T> onResult);

    /** How much one read may bring into memory at the moment. */
    int readAheadBytes();
}
