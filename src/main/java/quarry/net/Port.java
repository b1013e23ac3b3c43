package quarry.net;

import java.util.Optional;

/** Where a protocol listens, and what comes before its first byte there. Number zero asks for any free port. */
public record Port(
        String host,
        int number,
        ProxyProtocol proxyProtocol,
        Optional<ServerTls> tls,
        Optional<WebSocketOffer> webSocket) {
    public static Port plain(String host, int number) {
        return new Port(host, number, ProxyProtocol.DISABLED, Optional.empty(), Optional.empty());
    }
}
