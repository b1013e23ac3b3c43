package quarry.cluster;

import io.netty.channel.EventLoop;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Authenticated, encrypted connections between nodes. */
public interface Links {
    /** {@code acceptor} gets each link that another node opens to the service, on that link's loop. */
    void serve(String service, Consumer<Link> acceptor);

    /** Looks the node's address up anew and connects. The result completes on {@code loop}, and fails within seconds. */
    CompletableFuture<Link> open(String node, String service, EventLoop loop);
}
