package quarry.server;

import io.smallrye.config.WithConverter;
import io.smallrye.config.WithDefault;
import java.nio.file.Path;
import java.util.Optional;
import quarry.broker.member.QueuePlacement;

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

    @WithDefault("local")
    @WithConverter(SettingTypes.Placement.class)
    QueuePlacement queuePlacement();
}
