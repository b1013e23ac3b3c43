package quarry.cluster;

import java.util.concurrent.CompletableFuture;
import quarry.store.Batch;

/** What every node does with the committed changes to the definitions. Each call waits for the result of the last. */
public interface DefinitionsLog {
    /** Reads the definitions from this node's store: before the first entry, and whenever a snapshot has replaced them. */
    CompletableFuture<Void> load();

    /** Gives what the entry changes in the definitions' group. That is stored in one write with the entry's index. */
    CompletableFuture<Batch> apply(byte[] entry);

    /** The batches of all entries so far are in this node's store. */
    void stored();
}
