package quarry.server;

import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.security.Security;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import quarry.cluster.link.ClusterTls;
import quarry.cluster.ratis.ClusterSettings;
import quarry.cluster.ratis.RatisCluster;
import quarry.net.PemException;
import quarry.net.TlsFiles;
import quarry.net.TlsKeys;
import quarry.net.TlsReloader;
import quarry.store.StoreException;

/** Starts a node's part in a cluster from its settings. A single node loads nothing of Ratis. */
final class Clustering {
    private static final String PEM_SETTINGS = "QUARRY_CLUSTER_CERT, QUARRY_CLUSTER_KEY and QUARRY_CLUSTER_CA";

    private Clustering() {}

    /** A peer that restarts may get another address. The JDK reads these at its first look-up, and never again. */
    static void forgetAddressesQuickly() {
        Security.setProperty("networkaddress.cache.ttl", "1");
        Security.setProperty("networkaddress.cache.negative.ttl", "1");
    }

    /** Gives nothing for a single node. */
    static Optional<RatisCluster> start(Settings settings, Vertx vertx, Consumer<StoreException> onFailure) {
        if (settings.clusterPeers().isEmpty()) {
            // Each of several such nodes would quietly become a broker of its own.
            if (settings.clusterSecret().isPresent() || !pemFiles(settings).isEmpty()) {
                throw new StartupException("QUARRY_CLUSTER_SECRET and QUARRY_CLUSTER_CERT need QUARRY_CLUSTER_PEERS");
            }
            return Optional.empty();
        }
        var cluster = new ClusterSettings(
                settings.nodeName()
                        .orElseThrow(() -> new StartupException("QUARRY_CLUSTER_PEERS needs QUARRY_NODE_NAME")),
                ClusterSettings.parsePeers(settings.clusterPeers().get()),
                settings.bind(),
                tls(settings),
                settings.dataDir());
        return Optional.of(RatisCluster.start(vertx, cluster, onFailure));
    }

    private static List<Path> pemFiles(Settings settings) {
        return List.of(settings.clusterCert(), settings.clusterKey(), settings.clusterCa()).stream()
                .flatMap(Optional::stream)
                .toList();
    }

    private static ClusterTls tls(Settings settings) {
        List<Path> files = pemFiles(settings);
        if (settings.clusterSecret().isPresent() && files.isEmpty()) {
            // A secret that came from a file may end in a line break on some nodes only.
            return ClusterTls.fromSecret(settings.clusterSecret().get().strip());
        }
        if (settings.clusterSecret().isPresent() || files.size() < 3) {
            throw new StartupException("a cluster needs either QUARRY_CLUSTER_SECRET or all of " + PEM_SETTINGS);
        }
        try {
            TlsKeys keys = new TlsReloader(new TlsFiles(files.get(0), files.get(1), Optional.of(files.get(2)))).keys();
            return ClusterTls.fromCertificates(
                    keys.identity(), keys.authorities().orElseThrow());
        } catch (PemException e) {
            throw new StartupException(PEM_SETTINGS + ": " + e.getMessage());
        }
    }
}
