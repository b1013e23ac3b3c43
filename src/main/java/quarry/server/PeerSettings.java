package quarry.server;

import java.nio.file.Path;
import java.util.Optional;

/** The part of the {@link Settings} that is about the other nodes of a cluster. */
public interface PeerSettings {
    Optional<String> nodeName();

    /** {@code name=host:port,...}, with this node among them. Without it, the node is on its own. */
    Optional<String> clusterPeers();

    Optional<String> clusterSecret();

    /** With {@link #clusterKey} and {@link #clusterCa}, it stands in for the secret. */
    Optional<Path> clusterCert();

    Optional<Path> clusterKey();

    Optional<Path> clusterCa();
}
