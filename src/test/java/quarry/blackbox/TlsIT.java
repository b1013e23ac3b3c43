package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static quarry.blackbox.TlsBroker.assertServes;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.AuthenticationFailureException;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.MessageProperties;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.security.cert.Certificate;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import quarry.net.Authority;
import quarry.net.Authority.Pair;

/** A broker with plain and TLS ports, where a client certificate is optional. */
@BlackBox
@QuarryOnly
class TlsIT {
    private static final String USER = "CN=app,O=Acme";

    @TempDir
    static Path folder;

    private static TlsBroker broker;
    private static SSLContext anonymous;
    private static Pair app;
    private static int plainPort;

    /** Opened at the start, so that its time limit runs out while other tests run. */
    private static Socket silent;

    @BeforeAll
    static void start() throws Exception {
        broker = new TlsBroker(folder, USER);
        broker.process.set("QUARRY_TLS_CLIENT_CERTS", "optional");
        plainPort = broker.process.startWithoutLogin().uri().getPort();
        silent = new Socket(InetAddress.getLoopbackAddress(), broker.amqpsPort);
        anonymous = broker.authority.trusted();
        app = broker.authority.client("/O=Acme/CN=app");
    }

    @AfterAll
    static void stop() throws Exception {
        silent.close();
        broker.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"TLSv1.3", "TLSv1.2"})
    void messagesOfEverySizeArriveIntact(String version) throws Exception {
        ConnectionFactory factory = broker.secure(anonymous);
        factory.setSocketConfigurator(factory.getSocketConfigurator()
                .andThen(socket -> ((SSLSocket) socket).setEnabledProtocols(new String[] {version})));
        List<byte[]> bodies = List.of(body(0), body(1), body(16_384), body(200_000), body(5_000_000), body(10));
        try (Connection connection = factory.newConnection()) {
            Channel channel = connection.createChannel();
            String queue = channel.queueDeclare().getQueue();
            Inbox inbox = Inbox.consume(channel, queue);
            for (byte[] body : bodies) {
                channel.basicPublish("", queue, MessageProperties.PERSISTENT_BASIC, body);
            }
            for (byte[] body : bodies) {
                assertThat(Arrays.equals(inbox.take().getBody(), body)).isTrue();
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"32000, 1000", "1000000, 32"})
    void aConsumerThatDoesNotReadHoldsItsQueueBackAndThenGetsEverything(int bodyBytes, int count) throws Exception {
        byte[] body = body(bodyBytes);
        try (Connection publisher = broker.plain(plainPort).newConnection();
                Wire consumer = new Wire(broker.secure(anonymous)).open(Wire.FRAME_MAX, 0)) {
            Channel channel = publisher.createChannel();
            String queue = channel.queueDeclare("", false, false, true, null).getQueue();
            consumer.send(Frames.methods(
                    new AMQP.Basic.Consume.Builder().queue(queue).noAck().build()));
            consumer.expect(AMQP.Basic.ConsumeOk.class);
            channel.confirmSelect();
            for (int i = 0; i < count; i++) {
                channel.basicPublish("", queue, null, body);
            }
            channel.waitForConfirmsOrDie(Client.PATIENCE.toMillis());
            assertThat(channel.messageCount(queue)).isGreaterThan(count / 2);

            for (int i = 0; i < count; i++) {
                consumer.expect(AMQP.Basic.Deliver.class);
                assertThat(Arrays.equals(consumer.readContent(), body)).isTrue();
            }
        }
    }

    @Test
    void externalIsOfferedOnlyWithACertificate() throws Exception {
        assertThat(mechanismsFor(broker.external(app))).contains("EXTERNAL", "PLAIN");
        assertThat(mechanismsFor(broker.secure(anonymous))).contains("PLAIN").doesNotContain("EXTERNAL");
        assertThat(mechanismsFor(broker.plain(plainPort))).contains("PLAIN").doesNotContain("EXTERNAL");
    }

    @Test
    void externalWithoutACertificateLogsNobodyIn() throws Exception {
        try (Wire wire = new Wire(broker.secure(anonymous))) {
            wire.greet();
            wire.authenticate("EXTERNAL", USER.getBytes(UTF_8));
            assertThat(wire.awaitRefusal().text()).contains("unknown authentication mechanism 'EXTERNAL'");
        }
    }

    @Test
    void externalLogsInTheDistinguishedNameAndTheListingShowsTheSession() throws Exception {
        try (Connection connection = broker.external(app).newConnection("listed")) {
            assertThat(connection.isOpen()).isTrue();
            assertThat(broker.json(anonymous, "/api/connections"))
                    .filteredOn(
                            listed -> listed.path("user_provided_name").asText().equals("listed"))
                    .singleElement()
                    .satisfies(listed -> assertThat(List.of(
                                    "user", "auth_mechanism", "ssl", "ssl_protocol", "ssl_cipher", "peer_cert_subject"))
                            .map(field -> listed.path(field).asText())
                            .containsExactly(USER, "EXTERNAL", "true", "tlsv1.3", "aes_128_gcm", USER));
        }
    }

    @Test
    void aGoodCertificateOfAnUnknownUserIsRefused() throws Exception {
        ConnectionFactory stranger = broker.external(broker.authority.client("/CN=stranger"));
        assertThatThrownBy(stranger::newConnection).isInstanceOf(AuthenticationFailureException.class);
        broker.awaitLogged("CN=stranger");
    }

    @Test
    void aCertificateFromAnotherAuthorityIsRefusedEvenWithTheRightPassword() throws Exception {
        // Under the same name, or the client would not show it.
        Pair untrusted = Authority.root(folder, "Root").client("/O=Acme/CN=app");
        assertThatThrownBy(broker.secure(broker.authority.trustedBy(untrusted))::newConnection)
                .isInstanceOf(IOException.class);
        broker.awaitLogged("is refused: its certificate is not accepted");
    }

    @Test
    void aCipherWithoutForwardSecrecyOrAuthenticationIsRefusedOnBothPorts() throws Exception {
        for (int port : List.of(broker.amqpsPort, broker.httpsPort)) {
            try (var socket = (SSLSocket) anonymous.getSocketFactory().createSocket("127.0.0.1", port)) {
                socket.setEnabledCipherSuites(
                        new String[] {"TLS_RSA_WITH_AES_128_GCM_SHA256", "TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA"});
                assertThatThrownBy(socket::startHandshake).isInstanceOf(SSLHandshakeException.class);
            }
        }
    }

    @Test
    void aClientMayNotRenegotiate() throws Exception {
        try (var socket = (SSLSocket) anonymous.getSocketFactory().createSocket("127.0.0.1", broker.amqpsPort)) {
            socket.setEnabledProtocols(new String[] {"TLSv1.2"});
            socket.startHandshake();
            socket.startHandshake();
            assertThatThrownBy(socket.getInputStream()::read).hasMessageContaining("handshake_failure");
        }
    }

    @Test
    void plainBytesGetOneQuietLineAndAProbeGetsNone() throws Exception {
        int probe = sendAndAwaitClose("");
        int plain = sendAndAwaitClose("AMQP\0\0\t\1secret");
        broker.awaitLogged(":" + plain + " ");
        assertThat(broker.logged(":" + plain + " "))
                .singleElement()
                .asString()
                .contains("INFO")
                .endsWith("it sent plain bytes to a TLS port");
        assertThat(broker.logged(":" + probe + " ")).isEmpty();
        assertThat(broker.logged("\tat ")).isEmpty();
    }

    @Test
    void aHandshakeHasATimeLimit() throws Exception {
        broker.awaitLogged(":" + silent.getLocalPort() + " ", "did not finish within 10 s");
        assertThat(silent.getInputStream().readAllBytes())
                .as("a few alerts, then the end")
                .hasSizeLessThan(100);
    }

    @Test
    void swappedFilesServeNewConnectionsWhileABadPairAndOpenConnectionsChangeNothing() throws Exception {
        Pair renewed = broker.authority.server(Authority.EC_KEY);
        try (Connection open = broker.secure(anonymous).newConnection()) {
            broker.mount(new Pair(renewed.chain(), broker.pair.key()), broker.authority);
            broker.awaitLogged("the previous ones stay in use", "tls.key");
            assertThat(servedCertificates()).containsOnly(broker.pair.certificate());

            broker.renew(renewed, broker.authority);
            assertThat(servedCertificates()).containsOnly(renewed.certificate());
            assertThat(open.createChannel().isOpen()).isTrue();
        } finally {
            broker.renew(broker.pair, broker.authority);
        }
    }

    @Test
    void theApiListsThePortsAndWatchesTheExpiry() throws Exception {
        JsonNode listeners = broker.json(anonymous, "/api/overview").required("listeners");
        assertThat(listeners)
                .map(listener -> listener.path("protocol").asText() + " " + listener.path("port"))
                .contains("amqp " + plainPort, "amqp/ssl " + broker.amqpsPort, "https " + broker.httpsPort);

        String check = "/api/health/checks/certificate-expiration/";
        assertThat(broker.https(anonymous, check + "29/days").statusCode()).isEqualTo(200);
        assertThat(broker.https(anonymous, check + "31/days").statusCode()).isEqualTo(503);
    }

    @Test
    void perfMeasuresOverTlsAndChecksTheServer() throws Exception {
        String run = "tls --count 3000 --warm-up 0 --rounds 1 --uri amqps://CN%3Dapp%2CO%3DAcme:" + TlsBroker.PASSWORD
                + "@127.0.0.1:" + broker.amqpsPort + " --ca ";
        assertThat(perf(run + broker.authority.file() + " --size 20000")).startsWith("0 ");
        assertThat(perf(run + Authority.root(folder, "Other").file())).startsWith("1 quarry perf: cannot connect");
    }

    /** Returns the exit status, and then the output. */
    private static String perf(String arguments) throws Exception {
        ProcessBuilder command = new ProcessBuilder(System.getProperty("quarry.command", "bin/quarry"), "perf");
        command.command().addAll(List.of(arguments.split(" ")));
        Process process = command.redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return process.waitFor() + " " + output;
    }

    private static List<Certificate> servedCertificates() throws Exception {
        assertServes(broker.secure(broker.authority.trusted()));
        try (var amqps =
                (SSLSocket) broker.authority.trusted().getSocketFactory().createSocket("127.0.0.1", broker.amqpsPort)) {
            var https = broker.https(broker.authority.trusted(), "/api/whoami").sslSession();
            return List.of(
                    amqps.getSession().getPeerCertificates()[0],
                    https.orElseThrow().getPeerCertificates()[0]);
        }
    }

    private static String mechanismsFor(ConnectionFactory factory) throws IOException {
        try (Wire wire = new Wire(factory)) {
            return wire.greet().getMechanisms().toString();
        }
    }

    /** Returns the client's port. */
    private static int sendAndAwaitClose(String bytes) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), broker.amqpsPort)) {
            socket.getOutputStream().write(bytes.getBytes(UTF_8));
            socket.shutdownOutput();
            socket.getInputStream().readAllBytes();
            return socket.getLocalPort();
        }
    }

    private static byte[] body(int size) {
        byte[] body = new byte[size];
        new Random(size).nextBytes(body);
        return body;
    }
}
