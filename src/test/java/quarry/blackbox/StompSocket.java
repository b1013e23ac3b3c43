package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.messaging.Message;
import org.springframework.messaging.simp.stomp.BufferingStompDecoder;
import org.springframework.messaging.simp.stomp.StompDecoder;
import org.springframework.messaging.simp.stomp.StompHeaderAccessor;
import org.springframework.util.CollectionUtils;

/** A STOMP connection that sends exactly what it is told to, and reads with Spring's decoder. */
final class StompSocket implements AutoCloseable {
    record Frame(String command, Map<String, String> headers, String body) {
        String header(String name) {
            return headers.get(name);
        }
    }

    final Socket socket;

    private final BufferingStompDecoder decoder = new BufferingStompDecoder(new StompDecoder(), 32 << 20);
    private final Deque<Frame> messages = new ArrayDeque<>();
    private final Deque<Frame> answers = new ArrayDeque<>();
    private int heartbeats;

    StompSocket(int port) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setSoTimeout((int) Client.PATIENCE.toMillis());
    }

    static int portOf(Http http) {
        return http.portOf("stomp");
    }

    /** As guest with version 1.2, unless the headers say otherwise. */
    static StompSocket connect(int port, String... headers) throws IOException {
        var client = new StompSocket(port);
        assertThat(client.logIn(headers).command).isEqualTo("CONNECTED");
        return client;
    }

    Frame logIn(String... headers) throws IOException {
        write(frame("CONNECT", "", with(headers, "accept-version:1.2", "login:guest", "passcode:guest")));
        return answer();
    }

    static String frame(String command, String body, String... headers) {
        return command + "\n" + Stream.of(headers).map(line -> line + "\n").collect(Collectors.joining()) + "\n" + body
                + "\0";
    }

    private static String[] with(String[] headers, String... more) {
        return Stream.of(headers, more).flatMap(Arrays::stream).toArray(String[]::new);
    }

    void write(String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(UTF_8));
    }

    /** Sends a frame that asks for a receipt, and returns the answer. */
    Frame attempt(String command, String... headers) throws IOException {
        write(frame(command, "", with(headers, "receipt:r")));
        return answer();
    }

    void request(String command, String... headers) throws IOException {
        assertIsReceipt(attempt(command, headers));
    }

    /** Waits for the receipt. */
    void send(String destination, String body, String... headers) throws IOException {
        write(frame("SEND", body, with(headers, "destination:" + destination, "receipt:r")));
        assertIsReceipt(answer());
    }

    private static void assertIsReceipt(Frame answer) {
        assertThat(answer.command).as("%s", answer).isEqualTo("RECEIPT");
    }

    /** The next frame that is no MESSAGE. */
    Frame answer() throws IOException {
        return take(answers);
    }

    Frame message() throws IOException {
        return take(messages);
    }

    /** The text of the ERROR with which the broker closes the connection. */
    String lastWords() throws IOException {
        Frame error = answer();
        assertThat(error.command).as("%s", error).isEqualTo("ERROR");
        awaitClose();
        assertThat(answers).isEmpty();
        return error.body;
    }

    void awaitClose() throws IOException {
        while (read()) {}
    }

    int heartbeats() {
        return heartbeats;
    }

    private Frame take(Deque<Frame> frames) throws IOException {
        while (frames.isEmpty()) {
            if (!read()) {
                throw new EOFException("closed after " + answers);
            }
        }
        return frames.remove();
    }

    private boolean read() throws IOException {
        byte[] bytes = new byte[64 * 1024];
        int length = socket.getInputStream().read(bytes);
        if (length < 0) {
            return false;
        }
        for (Message<byte[]> decoded : decoder.decode(ByteBuffer.wrap(bytes, 0, length))) {
            StompHeaderAccessor head = StompHeaderAccessor.wrap(decoded);
            if (head.isHeartbeat()) {
                heartbeats++;
                continue;
            }
            var headers = CollectionUtils.toMultiValueMap(head.toNativeHeaderMap());
            assertThat(headers.values()).as("the values of each header").allMatch(values -> values.size() == 1);
            var frame = new Frame(
                    head.getCommand().name(), headers.toSingleValueMap(), new String(decoded.getPayload(), UTF_8));
            (frame.command.equals("MESSAGE") ? messages : answers).add(frame);
        }
        return true;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
