package quarry.cluster.ratis;

import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import quarry.cluster.ClusterException;
import quarry.cluster.link.Address;
import quarry.cluster.link.ClusterTls;
import quarry.message.LogText;

/** What a node needs to find its cluster. The peers include the node, whose entry gives the port to listen on. */
public record ClusterSettings(
        String nodeName, Map<String, Address> peers, String bind, ClusterTls tls, Path dataFolder) {
    public ClusterSettings {
        if (!peers.containsKey(nodeName)) {
            throw new ClusterException("QUARRY_CLUSTER_PEERS must have an entry for this node, and QUARRY_NODE_NAME '"
                    + LogText.of(nodeName) + "' is not among " + String.join(", ", peers.keySet()));
        }
    }

    /** Reads {@code name=host:port,...}. */
    public static Map<String, Address> parsePeers(String text) {
        Map<String, Address> peers = new TreeMap<>();
        try {
            for (String entry : text.split(",", -1)) {
                if (entry.isBlank()) {
                    continue;
                }
                String[] sides = entry.split("=", 2);
                if (sides.length < 2) {
                    throw new ClusterException("'" + LogText.of(entry.strip()) + "' is not of the form name=host:port");
                }
                Address address = Address.parse(sides[1].strip());
                if (peers.containsValue(address)) {
                    throw new ClusterException("two nodes have the address " + address);
                }
                if (peers.put(MemberId.checkName(sides[0].strip()), address) != null) {
                    throw new ClusterException("two nodes are named " + sides[0].strip());
                }
            }
        } catch (ClusterException e) {
            throw new ClusterException("QUARRY_CLUSTER_PEERS: " + e.getMessage());
        }
        return peers;
    }

    Address ownAddress() {
        return Objects.requireNonNull(peers.get(nodeName));
    }
}
