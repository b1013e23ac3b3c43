package quarry.net;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.haproxy.HAProxyMessage;
import io.netty.handler.codec.haproxy.HAProxyProtocolException;
import java.net.InetSocketAddress;
import java.util.HexFormat;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Without sockets, since a test's own are all on loopback. */
class ProxyHeaderTest {
    private final EmbeddedChannel channel = new EmbeddedChannel(new ProxyHeader());

    @ParameterizedTest
    @CsvSource({
        "192.0.2.1, TCP4 198.51.100.7 192.0.2.2 4000 5672, 198.51.100.7",
        "192.0.2.1, TCP6 2001:db8::7 2001:db8::2 4000 5672, 2001:db8:0:0:0:0:0:7",
        "192.0.2.1, UNKNOWN, 192.0.2.1",
        "192.0.2.1, TCP4 127.0.0.1 127.0.0.1 4000 5672, 192.0.2.1",
        "192.0.2.1, TCP4 127.9.9.9 127.0.0.1 4000 5672, 192.0.2.1",
        "192.0.2.1, TCP6 ::1 ::1 4000 5672, 192.0.2.1",
        "192.0.2.1, TCP6 ::ffff:127.0.0.1 ::1 4000 5672, 192.0.2.1",
        "127.0.0.1, TCP4 127.0.0.2 127.0.0.1 4000 5672, 127.0.0.2"
    })
    void onlyAPeerOnLoopbackMayNameLoopback(String peer, String header, String client) throws Exception {
        for (byte next : ("PROXY " + header + "\r\n").getBytes(US_ASCII)) {
            channel.writeInbound(Unpooled.wrappedBuffer(new byte[] {next}));
        }
        HAProxyMessage message = channel.readInbound();
        var socket = new ClientSocket(
                null, new InetSocketAddress(peer, 1), null, Optional.empty(), ClientSocket.Carrier.TCP);
        assertThat(ProxyHeader.apply(message, socket).remote().getHostString()).isEqualTo(client);
    }

    @Test
    void anUnknownVersionIsNotGatheredWithoutEnd() {
        channel.writeInbound(Unpooled.wrappedBuffer(HexFormat.of().parseHex("0d0a0d0a000d0a515549540aff")));
        assertThatThrownBy(() -> {
                    for (int kib = 0; kib < 16; kib++) {
                        channel.writeInbound(Unpooled.wrappedBuffer(new byte[1024]));
                    }
                })
                .isInstanceOf(HAProxyProtocolException.class);
    }
}
