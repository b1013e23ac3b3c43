package quarry.amqp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.Future;
import java.net.InetAddress;
import java.util.Optional;
import org.jboss.logging.Logger;
import quarry.broker.Broker;
import quarry.message.BrokerException;
import quarry.message.FieldTable;
import quarry.message.FieldValue;
import quarry.message.ReplyCode;
import quarry.net.ClientCertificate;
import quarry.net.ClientSocket;
import quarry.net.TlsSession;
import quarry.topology.User;

/** The ways in which one client may log in: by password, and by its certificate if TLS has verified one. */
final class Sasl {
    private static final Logger LOG = Logger.getLogger(Sasl.class);

    private final Broker broker;
    private final InetAddress peer;
    private final Optional<ClientCertificate> certificate;

    Sasl(Broker broker, ClientSocket socket) {
        this.broker = broker;
        this.peer = socket.remote().getAddress();
        this.certificate = socket.tls().flatMap(TlsSession::certificate);
    }

    String mechanisms() {
        return certificate.isPresent() ? "PLAIN AMQPLAIN EXTERNAL" : "PLAIN AMQPLAIN";
    }

    /** Throws for a response that is not understood. A login that fails is logged. */
    Future<User> logIn(String mechanism, byte[] response) {
        return switch (mechanism) {
            case "PLAIN" -> byPlain(response);
            case "AMQPLAIN" -> byTable(FieldTable.parse(response));
            // Its response, an identity to act as, is ignored.
            case "EXTERNAL" -> byCertificate(certificate.orElseThrow(() -> unknown(mechanism)));
            default -> throw unknown(mechanism);
        };
    }

    private static BrokerException unknown(String mechanism) {
        return new BrokerException(ReplyCode.COMMAND_INVALID, "unknown authentication mechanism '" + mechanism + "'");
    }

    /** An identity to act as, which is ignored, the user and the password, separated by NUL. */
    private Future<User> byPlain(byte[] response) {
        String[] parts = new String(response, ISO_8859_1).split("\0", -1);
        if (parts.length != 3) {
            throw new BrokerException(ReplyCode.SYNTAX_ERROR, "the PLAIN response is malformed");
        }
        return byPassword(parts[1].getBytes(ISO_8859_1), parts[2].getBytes(ISO_8859_1));
    }

    private Future<User> byTable(FieldTable response) {
        FieldValue user = response.get("LOGIN");
        FieldValue password = response.get("PASSWORD");
        if (user == null || password == null) {
            throw new BrokerException(ReplyCode.SYNTAX_ERROR, "the AMQPLAIN response lacks LOGIN or PASSWORD");
        }
        return byPassword(user.asBytes(), password.asBytes());
    }

    private Future<User> byPassword(byte[] user, byte[] password) {
        return broker.authenticate(new String(user, UTF_8), password, peer);
    }

    private Future<User> byCertificate(ClientCertificate shown) {
        if (shown.login().isPresent()) {
            return broker.identify(shown.login().get(), peer);
        }
        String reason = "the certificate '" + shown.subject() + "' names no user";
        LOG.warnf("A login from %s is refused: %s", peer.getHostAddress(), reason);
        return Future.failedFuture(new BrokerException(ReplyCode.ACCESS_REFUSED, reason));
    }
}
