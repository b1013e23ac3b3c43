package quarry.cluster;

import java.util.concurrent.CompletableFuture;
import quarry.store.Store;

/** Hears which data groups this node leads. The calls for one group come in order, and must not block. */
public interface Leadership {
    /**
     * This node leads the group, has applied all that earlier leaders committed, and has none of their spilled data.
     *
     * @param store calls back once a batch is synced on a majority and readable here. Only what is spilled stays on this
     *     node. Of the batches given to it, the group ends up with all up to some point and none after. Once the term is
     *     over it takes nothing and never calls back.
     */
    void began(int group, long term, Store store);

    /** The group is about to be handed over. The hand-over waits a moment for the result, while the store still works. */
    CompletableFuture<Void> ending(int group);

    /** Follows every {@link #began}, also when a planned hand-over failed and this node begins again. */
    void ended(int group);
}
