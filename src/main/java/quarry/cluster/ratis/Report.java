package quarry.cluster.ratis;

import java.util.List;
import quarry.cluster.link.Address;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;

/**
 * What a node tells any other about itself.
 *
 * @param listed the names in its own list of peers
 */
record Report(MemberId id, Standing standing, Address address, List<String> listed, Roster roster, List<Lead> leads) {
    enum Standing {
        EMPTY,
        /** It has a single node's data, or a backup's. */
        BRINGS_DATA,
        DAMAGED,
        /** It belongs to a cluster, but does not run its replicas yet. */
        STARTING,
        RUNNING
    }

    /**
     * A group that the node leads.
     *
     * @param settledAt the index of its configuration, or {@link #UNSETTLED} while that changes
     */
    record Lead(int group, long term, List<MemberId> replicas, List<MemberId> current, long settledAt, long logBytes) {
        static final long UNSETTLED = -1;

        boolean hasSettledWithout(String name) {
            return settledAt != UNSETTLED && !MemberId.names(replicas).contains(name);
        }
    }

    byte[] encode() {
        ByteWriter out = new ByteWriter().writeText(id.toString()).writeText(standing.name());
        Lists.writeTexts(out.writeText(address.toString()), listed);
        Lists.write(out.writeBytes(roster.encode()), leads, lead -> {
            out.writeShort(lead.group).writeLong(lead.term);
            Lists.writeTexts(out, lead.replicas);
            Lists.writeTexts(out, lead.current);
            out.writeLong(lead.settledAt).writeLong(lead.logBytes);
        });
        return out.finish();
    }

    static Report decode(byte[] bytes) {
        ByteReader in = new ByteReader(bytes);
        return new Report(
                MemberId.parse(in.readText()),
                in.readConstant(Standing.class),
                Address.parse(in.readText()),
                Lists.read(in, in::readText),
                Roster.decode(in),
                Lists.read(in, () -> readLead(in)));
    }

    private static Lead readLead(ByteReader in) {
        return new Lead(
                in.readShort(), in.readLong(), Lists.readIds(in), Lists.readIds(in), in.readLong(), in.readLong());
    }
}
