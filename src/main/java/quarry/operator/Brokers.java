package quarry.operator;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import quarry.ctl.Api;
import quarry.operator.crd.Key;

/** One reconciler's connections to the clusters' HTTP APIs. */
final class Brokers {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    static final int HTTP_PORT = 15672;
    static final int HTTPS_PORT = 15671;

    private record Connection(String address, String password, PinnedCertificate pin, Api api) {}

    private final Secrets secrets;
    private final Map<Key, Connection> connections = new ConcurrentHashMap<>();

    Brokers(Secrets secrets) {
        this.secrets = secrets;
    }

    /** Calls the first pod that is ready, because the Service might pick the last, which may be leaving the cluster. */
    Optional<Api> connect(Key cluster, List<NodePod> pods) {
        return pods.stream().filter(NodePod::ready).findFirst().map(pod -> connect(cluster, pod));
    }

    private Api connect(Key cluster, NodePod pod) {
        String host = pod.ip().contains(":") ? "[" + pod.ip() + "]" : pod.ip();
        String address =
                pod.tlsSecret().isPresent() ? "https://" + host + ":" + HTTPS_PORT : "http://" + host + ":" + HTTP_PORT;
        String password = secrets.get(BuiltInUsers.internalSecret(cluster)).get(Secrets.PASSWORD);
        Connection connection = connections.get(cluster);
        if (connection == null || !connection.address.equals(address) || !connection.password.equals(password)) {
            PinnedCertificate pin = connection == null ? new PinnedCertificate() : connection.pin;
            forget(cluster);
            connection = new Connection(
                    address, password, pin, new Api(address, BuiltInUsers.OPERATOR, password, pin.context(), TIMEOUT));
            connections.put(cluster, connection);
        }
        pod.tlsSecret().map(secrets::get).ifPresent(connection.pin::expect);
        return connection.api;
    }

    void forget(Key cluster) {
        Optional.ofNullable(connections.remove(cluster)).ifPresent(connection -> connection.api.close());
    }
}
