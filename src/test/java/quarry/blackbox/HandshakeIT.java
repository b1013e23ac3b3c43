package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static quarry.blackbox.Frames.PROTOCOL_HEADER;
import static quarry.blackbox.Frames.bytes;
import static quarry.blackbox.Frames.join;
import static quarry.blackbox.Frames.method;
import static quarry.blackbox.Frames.shortString;
import static quarry.blackbox.Frames.sized;
import static quarry.blackbox.Refusal.ofConnection;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.AuthenticationFailureException;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.LongString;
import com.rabbitmq.client.SaslMechanism;
import com.rabbitmq.client.impl.LongStringHelper;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@BlackBox
class HandshakeIT {
    @Test
    void brokerOffersWhatRabbitMqOffers(Client client) throws Exception {
        AMQP.Connection.Start start = client.socket().greet();
        AMQP.Connection.Tune tune = client.socket().logIn();

        assertThat(start.getMechanisms().toString()).contains("PLAIN", "AMQPLAIN");
        assertThat(start.getLocales()).hasToString("en_US");
        assertThat(List.of(tune.getChannelMax(), tune.getFrameMax(), tune.getHeartbeat()))
                .containsExactly(2047, 131_072, 60);
    }

    @Test
    @QuarryOnly
    void brokerNamesItselfAndTheRabbitMqVersionThatItFollows(Client client) throws Exception {
        AMQP.Connection.Start start = client.socket().greet();

        assertThat(start.getServerProperties().get("product")).hasToString("Quarry");
        assertThat(start.getServerProperties().get("version")).hasToString("4.2.5");
        assertThat(start.getMechanisms().toString()).doesNotContain("ANONYMOUS");
    }

    @Test
    void amqplainLogsIn(Client client) throws Exception {
        Connection connection = client.connect(settings -> settings.setSaslConfig(offered -> new AmqPlain()));

        assertThat(connection.createChannel().queueDeclare().getQueue()).startsWith("amq.gen-");
    }

    @Test
    void wrongPasswordIsRefusedWithTheMechanismsName(Client client) {
        String refusal =
                "ACCESS_REFUSED - Login was refused using authentication mechanism %s. For details see the broker logfile.";

        assertThatThrownBy(() -> client.connect(settings -> settings.setPassword("wrong")))
                .isInstanceOf(AuthenticationFailureException.class)
                .hasMessage(refusal, "PLAIN");
        assertThatThrownBy(() -> client.connect(settings -> {
                    settings.setPassword("wrong");
                    settings.setSaslConfig(offered -> new AmqPlain());
                }))
                .isInstanceOf(AuthenticationFailureException.class)
                .hasMessage(refusal, "AMQPLAIN");
    }

    @Test
    void unknownVhostIsRefusedByName(Client client) {
        Throwable failure = catchThrowable(() -> client.connect(settings -> settings.setVirtualHost("nowhere")));

        assertThat(Refusal.behind(failure))
                .isEqualTo(ofConnection(530, "NOT_ALLOWED - vhost nowhere not found", "10.40"));
    }

    @Test
    void otherProtocolVersionIsAnsweredWithOurs(Client client) throws Exception {
        Wire wire = client.socket();
        wire.send(bytes('A', 'M', 'Q', 'P', 0, 0, 9, 2));

        assertThat(wire.awaitEnd()).isEqualTo(PROTOCOL_HEADER);
    }

    @Test
    void otherProtocolIsAnsweredWithAnAmqpHeader(Client client) throws Exception {
        Wire wire = client.socket();
        wire.send("GET / HTTP/1.1\r\n\r\n".getBytes(UTF_8));

        assertThat(wire.awaitEnd()).hasSize(8).startsWith("AMQP".getBytes(UTF_8));
    }

    @ParameterizedTest
    @CsvSource({"UNHEARD-OF, guest", "PLAIN, no separators", "AMQPLAIN, no table"})
    void unreadableLoginEndsTheConnection(String mechanism, String response, Client client) throws Exception {
        Wire wire = client.socket();
        wire.greet();
        wire.authenticate(mechanism, response.getBytes(UTF_8));

        assertEndsUnopened(wire);
    }

    @Test
    void loginCannotBeSkipped(Client client) throws Exception {
        Wire wire = client.socket();
        wire.greet();
        wire.tuneAndOpen(Wire.CHANNEL_MAX, Wire.FRAME_MAX, 0, "/");

        assertEndsUnopened(wire);
    }

    @ParameterizedTest
    @CsvSource({"2047, 4095", "2047, 131073", "2048, 131072"})
    void tuningBeyondTheLimitsEndsTheConnection(int channelMax, int frameMax, Client client) throws Exception {
        Wire wire = client.socket();
        wire.logIn();
        wire.tuneAndOpen(channelMax, frameMax, 0, "/");

        assertEndsUnopened(wire);
    }

    @Test
    void deliveriesFitTheNegotiatedFrameSize(Client client) throws Exception {
        assertDeliversInFramesOf(8192, client);
    }

    @Test
    @QuarryOnly
    void frameSizeOfOlderClientsIsAccepted(Client client) throws Exception {
        assertDeliversInFramesOf(4096, client);
    }

    @Test
    void negotiatedChannelLimitIsEnforced(Client client) throws Exception {
        Wire wire = client.socket();
        wire.logIn();
        wire.tuneAndOpen(2, Wire.FRAME_MAX, 0, "/");
        wire.expect(AMQP.Connection.OpenOk.class);
        wire.openChannel(1);
        wire.openChannel(2);

        wire.send(method(3, new AMQP.Channel.Open.Builder().build()));

        assertThat(wire.awaitRefusal().code()).isIn(AMQP.NOT_ALLOWED, AMQP.CHANNEL_ERROR);
    }

    @Test
    void handshakeThatStallsAtAnyStepIsDroppedWhileAnIdleConnectionStays(Client client) throws Exception {
        Wire idle = client.wire();
        Wire silent = client.socket();
        Wire halfHeader = client.socket();
        halfHeader.send(bytes('A', 'M'));
        Wire greeted = client.socket();
        greeted.greet();
        Wire loggedIn = client.socket();
        loggedIn.logIn();

        for (Wire stalled : List.of(silent, halfHeader, greeted, loggedIn)) {
            assertEndsUnopened(stalled);
        }
        idle.openChannel(2);
    }

    private static void assertDeliversInFramesOf(int frameMax, Client client) throws Exception {
        String body = "0123456789".repeat(5_000);
        String queue = client.queue(body);

        assertThat(client.socket().open(frameMax, 0).get(queue)).asString(UTF_8).isEqualTo(body);
    }

    /** The broker may give its reason first. RabbitMQ does not. */
    private static void assertEndsUnopened(Wire wire) throws IOException {
        try {
            wire.expect(AMQP.Connection.Close.class);
            wire.send(method(0, new AMQP.Connection.CloseOk.Builder().build()));
        } catch (EOFException | SocketException ended) {
            return;
        }
        assertThat(wire.awaitEnd()).isEmpty();
    }

    /** The response is a field table without its length. */
    private static final class AmqPlain implements SaslMechanism {
        @Override
        public String getName() {
            return "AMQPLAIN";
        }

        @Override
        public LongString handleChallenge(LongString challenge, String user, String password) {
            return LongStringHelper.asLongString(join(entry("LOGIN", user), entry("PASSWORD", password)));
        }

        private static byte[] entry(String key, String value) {
            return join(shortString(key), bytes('S'), sized(value.getBytes(UTF_8)));
        }
    }
}
