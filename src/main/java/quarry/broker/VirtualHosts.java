package quarry.broker;

import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import quarry.topology.DeclaredQueue;
import quarry.topology.Directory;

/** The vhosts that run, for any thread. */
public final class VirtualHosts {
    private final Node node;
    private final Map<String, VirtualHost> byName = new ConcurrentHashMap<>();

    VirtualHosts(Node node) {
        this.node = node;
    }

    @Nullable
    VirtualHost find(String name) {
        return byName.get(name);
    }

    VirtualHost of(DeclaredQueue<?> queue) {
        return Objects.requireNonNull(byName.get(queue.vhost()));
    }

    /** All of them, or the one that is named. */
    public Stream<VirtualHost> select(@Nullable String name) {
        return name == null ? byName.values().stream() : Stream.ofNullable(byName.get(name));
    }

    void open(Directory<QueueHandle> directory) {
        byName.put(directory.name(), new VirtualHost(node, directory));
    }

    void close(String name) {
        VirtualHost vhost = byName.remove(name);
        if (vhost != null) {
            vhost.undeploy();
        }
    }
}
