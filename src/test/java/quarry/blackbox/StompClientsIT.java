package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.ext.stomp.StompClient;
import io.vertx.ext.stomp.StompClientConnection;
import io.vertx.ext.stomp.StompClientOptions;
import java.lang.reflect.Type;
import java.net.URI;
import java.nio.file.Path;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.messaging.simp.stomp.StompHeaders;
import org.springframework.messaging.simp.stomp.StompSession;
import org.springframework.messaging.simp.stomp.StompSessionHandlerAdapter;
import org.springframework.util.MimeTypeUtils;
import org.springframework.web.socket.WebSocketHttpHeaders;
import org.springframework.web.socket.client.standard.StandardWebSocketClient;
import org.springframework.web.socket.messaging.WebSocketStompClient;
import quarry.net.Authority.Pair;

/** Spring's client over WebSocket and Vert.x's over TCP, each with and without TLS. */
@BlackBox
@QuarryOnly
class StompClientsIT {
    private static final int MESSAGES = 500;

    private static TlsBroker broker;
    private static Vertx vertx;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        broker = new TlsBroker(folder, "guest");
        broker.process.set("QUARRY_TLS_CLIENT_CERTS", "optional");
        broker.process.set("QUARRY_TLS_LOGIN_FROM", "common_name");
        for (String port : new String[] {"STOMP", "STOMPS", "STOMP_WS", "STOMP_WSS"}) {
            broker.process.port(port);
        }
        broker.process.start();
        vertx = Vertx.vertx();
    }

    @AfterAll
    static void aShutdownTellsTheClientsWhy() throws Exception {
        await(vertx.close());
        try (TlsBroker stopping = broker;
                var stomp = StompSocket.connect(stopping.process.port("STOMP"))) {
            stopping.process.stop();
            assertThat(stomp.lastWords()).contains("CONNECTION_FORCED", "shutdown");
        }
    }

    /** The backlog comes at once, and Tomcat takes no WebSocket message beyond 8 KiB. */
    @ParameterizedTest
    @ValueSource(strings = {"ws", "wss"})
    void springReceivesABacklogOfTextAndBytes(String scheme) throws Exception {
        var received = new LinkedBlockingQueue<byte[]>();
        StompSession session = spring(scheme, new WebSocketHttpHeaders()).get(30, SECONDS);
        String queue = broker.process.client().queue();
        for (int i = 0; i < MESSAGES; i++) {
            var headers = new StompHeaders();
            headers.setDestination("/amq/queue/" + queue);
            headers.setContentType(i % 2 == 0 ? MimeTypeUtils.TEXT_PLAIN : MimeTypeUtils.APPLICATION_OCTET_STREAM);
            session.send(headers, bodyOf(i));
        }
        broker.process.client().awaitDepth(queue, MESSAGES);
        session.subscribe("/amq/queue/" + queue, new StompSessionHandlerAdapter() {
            @Override
            public Type getPayloadType(StompHeaders headers) {
                return byte[].class;
            }

            @Override
            public void handleFrame(StompHeaders headers, Object payload) {
                received.add((byte[]) payload);
            }
        });
        assertReceivesAll(received);
        assertThat(broker.process.http().get("connections").findValuesAsText("protocol"))
                .contains("Web STOMP 1.2");
        session.disconnect();
    }

    @Test
    void anotherSitesPageCannotLogInAsGuest() {
        var request = new WebSocketHttpHeaders();
        request.setOrigin("https://elsewhere.example");
        assertThatThrownBy(() -> spring("ws", request).get(30, SECONDS)).hasMessageContaining("Connection closed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"STOMP", "STOMPS"})
    void vertxReceivesFromATopic(String port) throws Exception {
        exchange(options(port).setLogin("guest").setPasscode("guest"));
    }

    @Test
    void aCertificateLogsInWithoutAPassword() throws Exception {
        Pair pair = broker.authority.client("/CN=guest");
        StompClientOptions options = options("STOMPS");
        options.setKeyCertOptions(new PemKeyCertOptions()
                .setCertPath(pair.chain().toString())
                .setKeyPath(pair.key().toString()));
        exchange(options);
    }

    private static CompletableFuture<StompSession> spring(String scheme, WebSocketHttpHeaders request)
            throws Exception {
        var webSocket = new StandardWebSocketClient();
        webSocket.setSslContext(broker.authority.trusted());
        var login = new StompHeaders();
        login.setLogin("guest");
        login.setPasscode("guest");
        request.setSecWebSocketProtocol("v12.stomp");
        int port = broker.process.port(scheme.equals("ws") ? "STOMP_WS" : "STOMP_WSS");
        return new WebSocketStompClient(webSocket)
                .connectAsync(
                        URI.create(scheme + "://127.0.0.1:" + port + "/ws"),
                        request,
                        login,
                        new StompSessionHandlerAdapter() {});
    }

    private static StompClientOptions options(String port) {
        var options = new StompClientOptions()
                .setHost("127.0.0.1")
                .setPort(broker.process.port(port))
                .setVirtualHost("/");
        options.setSsl(port.equals("STOMPS"))
                .setHostnameVerificationAlgorithm("HTTPS")
                .setTrustOptions(new PemTrustOptions()
                        .addCertPath(broker.authority.file().toString()));
        return options;
    }

    private static void exchange(StompClientOptions options) throws Exception {
        var received = new LinkedBlockingQueue<byte[]>();
        StompClientConnection connection =
                await(StompClient.create(vertx, options).connect());
        await(connection.subscribe("/topic/clients.*", frame -> received.add(frame.getBodyAsByteArray())));
        for (int i = 0; i < MESSAGES; i++) {
            connection.send("/topic/clients.vertx", Buffer.buffer(bodyOf(i)));
        }
        assertReceivesAll(received);
        await(connection.disconnect());
    }

    private static byte[] bodyOf(int number) {
        return number % 2 == 0 ? ("é" + number).getBytes(UTF_8) : new byte[] {-1, 0, (byte) number};
    }

    private static void assertReceivesAll(BlockingQueue<byte[]> received) throws InterruptedException {
        for (int i = 0; i < MESSAGES; i++) {
            assertThat(received.poll(30, SECONDS)).isEqualTo(bodyOf(i));
        }
    }

    private static <T> T await(Future<T> result) throws Exception {
        return result.toCompletionStage().toCompletableFuture().get(30, SECONDS);
    }
}
