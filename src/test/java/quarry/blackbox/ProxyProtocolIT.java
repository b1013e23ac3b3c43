package quarry.blackbox;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static quarry.blackbox.TlsBroker.assertServes;

import com.rabbitmq.client.AuthenticationFailureException;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import quarry.net.Authority.Pair;

/** A broker behind a proxy. Its user is guest, who gets in only if the client's address is loopback. */
@BlackBox
@QuarryOnly
class ProxyProtocolIT {
    private static final String VERSION_2 = "0d0a0d0a000d0a515549540a";

    private static TlsBroker broker;
    private static Pair guest;
    private static int plainPort;

    enum Version {
        V1,
        V2
    }

    enum Way {
        PLAIN,
        TLS,
        EXTERNAL
    }

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        broker = new TlsBroker(folder, "guest");
        broker.process.set("QUARRY_PROXY_PROTOCOL", "enabled");
        broker.process.set("QUARRY_TLS_CLIENT_CERTS", "optional");
        broker.process.set("QUARRY_TLS_LOGIN_FROM", "san_dns");
        plainPort = broker.process.startWithoutLogin().uri().getPort();
        guest = broker.authority.client("/CN=someone", "subjectAltName=DNS:guest");
    }

    @AfterAll
    static void stop() throws Exception {
        broker.close();
    }

    @ParameterizedTest
    @CsvSource({"V1, PLAIN, 1", "V2, PLAIN, 2", "V1, TLS, 3", "V2, TLS, 4", "V2, EXTERNAL, 5"})
    void theHeadersAddressCountsForTheListingTheLogAndGuest(Version version, Way way, int host) throws Exception {
        String local = "127.0.7." + host;
        try (Connection connection = via(header(version, local), way).newConnection()) {
            assertThat(connection.isOpen()).isTrue();
            assertThat(broker.json(broker.authority.trusted(), "/api/connections"))
                    .map(listed -> listed.path("name").asText())
                    .contains(local + ":4000 -> 192.0.2.1:5672");
        }

        String remote = "198.51.100." + host;
        assertThatThrownBy(via(header(version, remote), way)::newConnection)
                .isInstanceOf(AuthenticationFailureException.class);
        broker.awaitLogged(remote, "can only connect via localhost");
    }

    @Test
    void aProxysOwnConnectionIsServed() throws Exception {
        assertServes(via("PROXY UNKNOWN\r\n".getBytes(US_ASCII), Way.PLAIN));
        assertServes(via(HexFormat.of().parseHex(VERSION_2 + "20000000"), Way.TLS));
    }

    @Test
    void aConnectionWithoutAGoodHeaderIsRefusedWithOneLine() throws Exception {
        for (String start : List.of("AMQP\0\0\t\1", "PROXY TCP4 localhost 192.0.2.1 1 2\r\nAMQP\0\0\t\1")) {
            try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), plainPort)) {
                socket.getOutputStream().write(start.getBytes(US_ASCII));
                assertThat(socket.getInputStream().read()).isEqualTo(-1);
                String client = ":" + socket.getLocalPort() + " ";
                broker.awaitLogged(client);
                assertThat(broker.logged(client)).singleElement().asString().endsWith("a valid PROXY protocol header");
            }
        }
    }

    private static byte[] header(Version version, String source) throws IOException {
        return switch (version) {
            case V1 -> ("PROXY TCP4 " + source + " 192.0.2.1 4000 5672\r\n").getBytes(US_ASCII);
            case V2 ->
                ByteBuffer.allocate(32)
                        .put(HexFormat.of().parseHex(VERSION_2 + "21110010"))
                        .put(InetAddress.getByName(source).getAddress())
                        .put(InetAddress.getByName("192.0.2.1").getAddress())
                        .putShort((short) 4000)
                        .putShort((short) 5672)
                        .put(HexFormat.of().parseHex("04000100")) // A field to be ignored.
                        .array();
        };
    }

    /** Starts a proxy for one connection, which sends the header in one write with the client's first bytes. */
    private static ConnectionFactory via(byte[] header, Way way) throws Exception {
        ConnectionFactory factory = switch (way) {
            case PLAIN -> broker.plain(plainPort);
            case TLS -> broker.secure(broker.authority.trusted());
            case EXTERNAL -> broker.external(guest);
        };
        int target = factory.getPort();
        ServerSocket proxy = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        factory.setPort(proxy.getLocalPort());
        inBackground(() -> {
            try (proxy;
                    Socket client = proxy.accept();
                    Socket server = new Socket(InetAddress.getLoopbackAddress(), target)) {
                server.getOutputStream()
                        .write(Frames.join(header, client.getInputStream().readNBytes(8)));
                inBackground(() -> client.getInputStream().transferTo(server.getOutputStream()));
                return server.getInputStream().transferTo(client.getOutputStream());
            }
        });
        return factory;
    }

    private static void inBackground(Callable<Long> copying) {
        new Thread(new FutureTask<>(copying), "proxy").start();
    }
}
