package quarry.cluster.link;

import org.jspecify.annotations.Nullable;

/** What a node knows about who is who. It is asked anew for every link, on any thread. */
public interface Directory {
    String nodeName();

    /** Empty until this node belongs to a cluster. */
    String clusterId();

    @Nullable
    Address addressOf(String node);
}
