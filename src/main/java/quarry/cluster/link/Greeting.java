package quarry.cluster.link;

import quarry.cluster.ClusterException;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;

/** The first message on a link. Its answer is empty, or the reason for a refusal. */
record Greeting(String from, String to, String clusterId, String service) {
    private static final int PROTOCOL_VERSION = 1;

    byte[] encode() {
        return new ByteWriter()
                .writeOctet(PROTOCOL_VERSION)
                .writeText(from)
                .writeText(to)
                .writeText(clusterId)
                .writeText(service)
                .finish();
    }

    static Greeting decode(byte[] bytes) {
        ByteReader fields = new ByteReader(bytes);
        if (fields.readOctet() != PROTOCOL_VERSION) {
            throw new ClusterException("it speaks another version of the protocol between nodes");
        }
        return new Greeting(fields.readText(), fields.readText(), fields.readText(), fields.readText());
    }
}
