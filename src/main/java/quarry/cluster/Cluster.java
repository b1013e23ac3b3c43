package quarry.cluster;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** This node's part in a cluster. Results complete on any thread. A refusal is a {@link ClusterException}. */
public interface Cluster {
    String nodeName();

    Links links();

    /** Founds or joins the cluster, however long that takes, and completes once this node is a member. */
    CompletableFuture<Void> join(DefinitionsLog definitions, Leadership leadership);

    /**
     * Asks the leader of the definitions, wherever it is, to append an entry of any size. After a failure the entry may
     * still be applied, so one that is proposed again must be harmless the second time.
     */
    CompletableFuture<Void> propose(byte[] entry);

    /** Completes when this node has applied every entry that was committed before the call. It needs a majority. */
    CompletableFuture<Void> catchUp();

    boolean leadsDefinitions();

    /** The names of all members as this node last knew them, sorted. */
    List<String> members();

    /** The groups in which new queues may be placed. */
    List<Integer> dataGroups();

    /** The nodes that are meant to keep a copy of a group, sorted. */
    List<String> replicasOf(int group);

    /** Asks every member, and waits only a moment for those that do not answer. */
    CompletableFuture<ClusterStatus> status();

    Replication replication();

    /** Completes when the node, which must be running, is a member of its groups. */
    CompletableFuture<Void> addNode(String name, String address);

    CompletableFuture<Void> removeNode(String name);

    /** Hands over every group that this node leads, and leads none until {@link #resumeLeading}. */
    CompletableFuture<Void> stopLeading();

    void resumeLeading();
}
