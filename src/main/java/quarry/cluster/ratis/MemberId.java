package quarry.cluster.ratis;

import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import quarry.cluster.ClusterException;
import quarry.message.LogText;

/**
 * A node's name and a random part that is stored with its data. A voter that forgot its log could elect a stale leader,
 * so a node that lost its data comes back as another member.
 */
record MemberId(String name, String instance) {
    private static final char SEPARATOR = '~';

    static MemberId fresh(String name) {
        return new MemberId(name, Long.toHexString(UUID.randomUUID().getLeastSignificantBits()));
    }

    static String checkName(String name) {
        if (!name.matches("\\w[\\w.@-]{0,127}")) {
            throw new ClusterException(
                    "'" + LogText.of(name) + "' is not a node's name, which has up to 128 letters, digits and . _ @ -");
        }
        return name;
    }

    static MemberId parse(String text) {
        int separator = text.indexOf(SEPARATOR);
        if (separator < 0) {
            throw new ClusterException("'" + LogText.of(text) + "' is not a member's id");
        }
        return new MemberId(text.substring(0, separator), text.substring(separator + 1));
    }

    static MemberId of(RaftPeerId id) {
        return parse(id.toString());
    }

    static List<MemberId> of(Collection<RaftPeer> peers) {
        return peers.stream().map(peer -> of(peer.getId())).toList();
    }

    static List<String> names(Collection<MemberId> ids) {
        return ids.stream().map(MemberId::name).distinct().sorted().toList();
    }

    /** It has no address, because links look that up by name. */
    RaftPeer toPeer() {
        return RaftPeer.newBuilder().setId(toString()).build();
    }

    @Override
    public String toString() {
        return name + SEPARATOR + instance;
    }
}
