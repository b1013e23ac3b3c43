package quarry.management;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Files;
import java.util.Base64;
import java.util.List;
import org.jboss.logging.Logger;
import quarry.broker.Broker;
import quarry.broker.EmbeddedBroker;
import quarry.fuzz.FuzzTarget;
import quarry.fuzz.Refusals;
import quarry.message.Message;
import quarry.message.ShortString;

/** Sends an input to a server on loopback as a request's query and headers. It is also shown as a message's payload. */
public final class HeadersFuzz implements FuzzTarget {
    private static final Refusals REFUSALS = Refusals.of(ApiException.class);

    private final Login login = new Login(new BrowserSessions());
    private Broker broker;
    private int port;

    @Override
    public List<byte[]> seeds() {
        return FuzzTarget.texts(
                "if-empty=TRUE&count=12 HTTP/1.1\r\nHost: a:1\r\nOrigin: https://a:1\r\nAuthorization: basic Z3Vlc3Q6Z3Vlc3Q=",
                "if-unused= HTTP/1.1\r\nHost: [::1]:1\r\nX-Quarry-Session: 1\r\nCookie: a=b; quarry_session_1=\"00ff\"",
                " HTTP/1.0\r\nSec-Fetch-Site: none\r\nContent-Length: 0\r\nAuthorization: Basic w6k6");
    }

    @Override
    public void start() throws IOException {
        broker = new EmbeddedBroker(Files.createTempDirectory("data")).broker;
        port = Vertx.vertx()
                .createHttpServer()
                .requestHandler(this::answer)
                .listen(0, "127.0.0.1")
                .toCompletionStage()
                .toCompletableFuture()
                .join()
                .actualPort();
    }

    private void answer(HttpServerRequest request) {
        try {
            // A refused login is slowed, so its end is not waited for.
            REFUSALS.run(() -> login.authenticate(request, broker));
            BodyReader.isUnread(request);
            SessionCookie.clear(request);
            REFUSALS.run(() -> new Query(Gate.query(request)).deleteConditions());
            REFUSALS.run(() -> assertThat(new Query(Gate.query(request))
                            .number("count", 1, 99)
                            .orElse(1))
                    .isBetween(1L, 99L));
        } catch (Exception | AssertionError finding) {
            Logger.getLogger(HeadersFuzz.class).error("a request failed", finding);
        }
        request.response().end();
    }

    @Override
    public void accept(byte[] input) throws Exception {
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            // Closed sockets must not use up the ports.
            socket.setSoLinger(true, 0);
            socket.getOutputStream()
                    .write(("POST /?" + new String(input, ISO_8859_1) + "\r\n\r\n\r\n").getBytes(ISO_8859_1));
            var unused = socket.getInputStream().read();
        } catch (SocketException reset) {
            // Netty has refused the request.
        }
        showAsPayload(input);
    }

    private static void showAsPayload(byte[] payload) throws IOException {
        MessageText text = new MessageText("[", MessageText.Payloads.of("auto", Long.MAX_VALUE));
        text.add(Message.of(ShortString.EMPTY, ShortString.EMPTY, payload, 0), Json.object());
        text.close("]");
        JsonNode shown = Json.parse(text.nextPiece().bytes().getBytes()).get(0);
        String content = shown.get("payload").asText();
        boolean isText = shown.get("payload_encoding").asText().equals("string");
        assertThat(isText ? content.getBytes(UTF_8) : Base64.getDecoder().decode(content))
                .isEqualTo(payload);
    }
}
