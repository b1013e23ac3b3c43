package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static quarry.blackbox.Client.eventually;
import static quarry.blackbox.TlsBroker.assertServes;

import com.rabbitmq.client.AuthenticationFailureException;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quarry.ctl.Ctl;
import quarry.net.Authority;
import quarry.net.Authority.Pair;

/** A broker without plain ports, whose clients must have certificates and are named by the common name. */
@BlackBox
@QuarryOnly
class MutualTlsIT {
    @TempDir
    static Path folder;

    private static TlsBroker broker;
    private static Pair app;
    private static int plainPort;

    @BeforeAll
    static void start() throws Exception {
        broker = new TlsBroker(folder, "app");
        broker.process.set("QUARRY_PLAIN_PORTS", "disabled");
        broker.process.set("QUARRY_TLS_LOGIN_FROM", "common_name");
        plainPort = broker.process.startWithoutLogin().uri().getPort();
        app = broker.authority.intermediate().client("/O=Acme/CN=app");
    }

    @AfterAll
    static void aShutdownTellsTheClientsWhy() throws Exception {
        try (TlsBroker stopping = broker) {
            Connection connection = stopping.external(app).newConnection();
            stopping.process.stop();
            eventually().until(() -> !connection.isOpen());
            assertThat(Refusal.behind(connection.getCloseReason()).code()).isEqualTo(320);
        }
    }

    @Test
    void thePlainPortsAreClosed() {
        for (int port : List.of(plainPort, broker.process.httpUri().getPort())) {
            assertThatThrownBy(() -> new Socket(InetAddress.getLoopbackAddress(), port).close())
                    .isInstanceOf(ConnectException.class);
        }
    }

    @Test
    void aClientWithACertificateLogsInByItOrByPassword() throws Exception {
        SSLContext client = broker.authority.trustedBy(app);
        assertServes(broker.external(app));
        assertServes(broker.secure(client));
        assertThat(broker.json(client, "/api/whoami").path("name").asText()).isEqualTo("app");
    }

    @Test
    void aClientWithoutACertificateIsRefusedOnBothPorts() throws Exception {
        assertRefused(broker.authority.trusted());
    }

    @Test
    void aCertificateWithoutACommonNameLogsNobodyIn() throws Exception {
        ConnectionFactory nameless = broker.external(broker.authority.client("/O=app"));
        assertThatThrownBy(nameless::newConnection).isInstanceOf(AuthenticationFailureException.class);
        broker.awaitLogged("the certificate 'O=app' names no user");
    }

    @Test
    void aReplacedAuthorityAlsoShutsOutAClientThatCouldResumeItsSession() throws Exception {
        SSLContext client = broker.authority.trustedBy(app);
        assertServes(broker.secure(client));
        broker.json(client, "/api/whoami");
        Authority successor = Authority.root(folder, "Successor");
        broker.renew(broker.pair, successor);
        try {
            assertRefused(client);
            assertServes(broker.external(successor.client("/CN=app")));
        } finally {
            broker.renew(broker.pair, broker.authority);
        }
    }

    @Test
    void ctlNeedsTheAuthorityAndACertificate() {
        Ctl ctl = Ctl.at("https://127.0.0.1:" + broker.httpsPort).withOptions("--username", "app");
        Ctl trusting = ctl.withVariable("QUARRY_CACERT", broker.authority.file());

        assertThat(trusting.ok("ping", "--cert", app.chain(), "--key", app.key()))
                .containsExactly("Ping succeeded");
        trusting.fails(69, "ping");
        assertThat(ctl.fails(69, "ping", "--cert", app.chain(), "--key", app.key()))
                .contains("certification path");
        assertThat(ctl.fails(74, "ping", "--cacert", app.key())).contains("holds no certificate");
    }

    private static void assertRefused(SSLContext client) {
        assertThatThrownBy(broker.secure(client)::newConnection).isInstanceOf(IOException.class);
        assertThatThrownBy(() -> broker.https(client, "/api/whoami")).isInstanceOf(IOException.class);
    }
}
