package quarry.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.vertx.core.Future;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import quarry.broker.Broker;
import quarry.broker.Product;
import quarry.broker.report.ClientInfo;
import quarry.message.FieldTable;
import quarry.message.Message;
import quarry.net.ClientCertificate;
import quarry.net.ClientSocket;
import quarry.net.TlsSession;
import quarry.protocol.Heartbeats;
import quarry.stomp.wire.Command;
import quarry.stomp.wire.Frame;
import quarry.stomp.wire.Header;
import quarry.stomp.wire.Version;
import quarry.topology.Schema;
import quarry.topology.User;

/** What a CONNECT frame asks for, and what the broker agrees to. */
final class Login {
    static final String VERSIONS =
            Stream.of(Version.values()).map(Version::toString).collect(Collectors.joining(","));

    private static final Pattern HEART_BEAT = Pattern.compile(" *(\\d{1,9}) *, *(\\d{1,9}) *");

    /** RabbitMQ's floor, which also bounds what a connection's timers cost. */
    private static final long MIN_HEART_BEAT_MILLIS = 1000;

    final Version version;
    final String vhost;
    final String user;

    private final ClientSocket socket;
    private final byte @Nullable [] passcode;
    private final long sendMillis;
    private final long listenMillis;

    /** Throws a {@link Complaint} if there can be no agreement. */
    Login(Frame frame, ClientSocket socket) {
        this.socket = socket;
        version = agreedVersion(requireNonNullElse(frame.text(Header.ACCEPT_VERSION), "1.0"));
        vhost = requireNonNullElse(text(frame, Header.HOST), Schema.DEFAULT_VHOST);

        String login = text(frame, Header.LOGIN);
        Optional<String> certified =
                socket.tls().flatMap(TlsSession::certificate).flatMap(ClientCertificate::login);
        if (login != null) {
            user = login;
            passcode = requireNonNullElse(bytes(frame, Header.PASSCODE), new byte[0]);
        } else {
            user = certified.orElseThrow(() -> refusal("Missing login or passcode header(s)"));
            passcode = null;
        }

        Matcher heartBeat = HEART_BEAT.matcher(requireNonNullElse(frame.text(Header.HEART_BEAT), "0,0"));
        if (!heartBeat.matches()) {
            throw refusal("'heart-beat' must be two numbers of milliseconds, such as 10000,10000");
        }
        listenMillis = agreedInterval(heartBeat.group(1));
        sendMillis = agreedInterval(heartBeat.group(2));
    }

    static Complaint refusal(String detail) {
        return new Complaint("Bad CONNECT", detail);
    }

    private static Version agreedVersion(String offer) {
        List<String> offered = Stream.of(offer.split(",")).map(String::strip).toList();
        return Stream.of(Version.values())
                .filter(version -> offered.contains(version.toString()))
                .reduce((older, newer) -> newer)
                .orElseThrow(() -> new Complaint("Version mismatch", "Supported versions are " + VERSIONS));
    }

    private static long agreedInterval(String offer) {
        long millis = Long.parseLong(offer);
        return millis == 0 ? 0 : Math.max(millis, MIN_HEART_BEAT_MILLIS);
    }

    private @Nullable String text(Frame frame, Header header) {
        byte[] value = bytes(frame, header);
        return value == null ? null : new String(value, UTF_8);
    }

    /** Version 1.0 allows space after the colon, and the decoder could not yet know the version. */
    private byte @Nullable [] bytes(Frame frame, Header header) {
        byte[] value = frame.bytes(header);
        int start = 0;
        while (version == Version.V1_0 && value != null && start < value.length && value[start] == ' ') {
            start++;
        }
        return value == null ? null : Arrays.copyOfRange(value, start, value.length);
    }

    Future<User> prove(Broker broker) {
        return passcode == null
                ? broker.identify(user, socket.loginAddress())
                : broker.authenticate(user, passcode, socket.loginAddress());
    }

    ClientInfo describe(Connection connection) {
        return connection.clientInfo(
                (socket.isWebSocket() ? "Web STOMP " : "STOMP ") + version,
                passcode == null ? "EXTERNAL" : "PLAIN",
                FieldTable.EMPTY,
                new ClientInfo.Tuning(1, Message.MAX_BODY_BYTES, (int) (listenMillis / 1000)));
    }

    /** Like RabbitMQ, it waits for between two and three beats. */
    Heartbeats.Terms heartbeats() {
        return new Heartbeats.Terms(sendMillis, listenMillis * 12 / 5);
    }

    void greet(Output output, String sessionId) {
        output.start(Command.CONNECTED)
                .header(Header.SERVER, Product.NAME + "/" + Product.VERSION)
                .header(Header.SESSION, sessionId)
                .header(Header.HEART_BEAT, sendMillis + "," + listenMillis)
                .header(Header.VERSION, version.toString());
        output.finish();
    }
}
