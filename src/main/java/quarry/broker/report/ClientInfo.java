package quarry.broker.report;

import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;
import quarry.message.FieldTable;

/**
 * What a protocol knows about a connection once it is open.
 *
 * @param protocol as RabbitMQ names it, such as {@code AMQP 0-9-1}
 * @param properties what the client says about itself
 */
public record ClientInfo(
        String protocol,
        Address peer,
        Address local,
        String mechanism,
        FieldTable properties,
        Tuning tuning,
        @Nullable Tls tls) {
    public record Address(String host, int port) {
        public static Address of(InetSocketAddress socket) {
            return new Address(socket.getHostString(), socket.getPort());
        }

        @Override
        public String toString() {
            return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
        }
    }

    public record Tuning(int maxChannels, int maxFrameBytes, int heartbeatSeconds) {}

    /** Subject and issuer are those of the client's certificate. */
    public record Tls(
            String protocol,
            String cipher,
            @Nullable String peerSubject,
            @Nullable String peerIssuer) {}

    /** What the connection is called. */
    public String name() {
        return peer + " -> " + local;
    }
}
