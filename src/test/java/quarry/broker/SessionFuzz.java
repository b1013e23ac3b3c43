package quarry.broker;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import quarry.definitions.Import;
import quarry.definitions.Source;
import quarry.fuzz.FuzzTarget;
import quarry.net.Port;
import quarry.protocol.OpenPort;
import quarry.protocol.Protocol;
import quarry.topology.Change;

/**
 * Plays each input as one connection to a broker in this process. Its first byte holds the options below, and its parts
 * become frames with the right lengths, which mutation alone would rarely keep. An empty part waits for deliveries.
 */
public abstract class SessionFuzz implements FuzzTarget {
    protected static final int LOGGED_IN = 1;
    /** The parts are sent as they are. */
    protected static final int UNFRAMED = 2;
    /** For the protocol to choose its version by. */
    protected static final int NEWER = 4;

    /** Its logins are not slowed by the failures of {@code guest}, whom inputs name. */
    protected static final String USER = "member";
    /** What the first seed publishes and receives. */
    protected static final String ECHO = "there and back";

    protected static final byte[] PAUSE = {};

    private static final int QUIET_MILLIS = 2;
    private static final int HANG_MILLIS = 30_000;
    private static final int INPUTS_PER_VHOST = 200;
    private static final String DEFINITIONS = """
            vhosts: [{name: /}]
            users: [{name: member, password: member, tags: []}]
            permissions: [{user: member, vhost: /, configure: '.*', write: '.*', read: '.*'}]
            """;

    private static Broker broker;
    private static int inputs;

    private int port;
    private int quietMillis = QUIET_MILLIS;

    protected abstract Protocol protocol(Broker broker);

    /** Logs {@link #USER} in. */
    protected abstract byte[] login(int options);

    /** Whether the answers so far, a character for each byte, end the login well. */
    protected abstract boolean isWelcome(String answers);

    protected abstract byte[] frame(byte[] part);

    protected abstract byte[] goodbye();

    /** Fills in what only the broker's answers tell. */
    protected byte[] inReply(byte[] part, ByteArrayOutputStream answers) {
        return part;
    }

    protected static byte[] session(int options, List<byte[]> parts) {
        byte[] joined = FuzzTarget.joined(parts);
        return ByteBuffer.allocate(1 + joined.length)
                .put((byte) options)
                .put(joined)
                .array();
    }

    /** The same frames, for the fuzzer to damage their lengths and ends too. */
    protected final byte[] unframed(int options, List<byte[]> parts) {
        var frames = new ArrayList<byte[]>();
        parts.forEach(part -> frames.add(part.length == 0 ? part : frame(part)));
        return session(options | UNFRAMED, frames);
    }

    @Override
    public final void start() throws IOException {
        if (broker == null) {
            broker = new EmbeddedBroker(Files.createTempDirectory("data")).broker;
            renewVhost();
        }
        port = EmbeddedBroker.await(OpenPort.start(broker, protocol(broker), Port.plain("127.0.0.1", 0)))
                .port();
        await("the first seed's message")
                .atMost(Duration.ofMillis(2 * HANG_MILLIS))
                .pollInSameThread()
                .until(() -> {
                    // On a slow disk, a pause is over before the broker has answered.
                    quietMillis *= 2;
                    return play(seeds().get(0)).contains(ECHO);
                });
        quietMillis = QUIET_MILLIS;
    }

    private static void renewVhost() {
        EmbeddedBroker.await(broker.change(new Change.DeleteVhost("/"), "guest"));
        List<Source> sources = List.of(Source.named("fuzz.yaml", DEFINITIONS.getBytes(UTF_8)));
        List<Change> changes =
                Import.intoBroker(sources, "guest", broker.schema()).changes();
        EmbeddedBroker.await(broker.change(new Change.All(changes), "guest"));
    }

    @Override
    public final void accept(byte[] input) throws IOException {
        if (input.length > 0) {
            play(input);
        }
        if (++inputs % INPUTS_PER_VHOST == 0) {
            renewVhost();
        }
    }

    private String play(byte[] input) throws IOException {
        int options = input[0];
        var answers = new ByteArrayOutputStream();
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.setTcpNoDelay(true);
            if ((options & LOGGED_IN) != 0) {
                logIn(socket, options);
            }
            try {
                send(socket, options, FuzzTarget.parts(Arrays.copyOfRange(input, 1, input.length)), answers);
                socket.shutdownOutput();
                socket.setSoTimeout(HANG_MILLIS);
                socket.getInputStream().transferTo(answers);
            } catch (SocketException reset) {
                // The broker has closed the connection with something unread.
            }
        }
        return answers.toString(ISO_8859_1);
    }

    /** It also shows that the broker has survived the inputs so far. */
    private void logIn(Socket socket, int options) throws IOException {
        socket.getOutputStream().write(login(options));
        socket.setSoTimeout(HANG_MILLIS);
        var answers = new ByteArrayOutputStream();
        while (!isWelcome(answers.toString(ISO_8859_1))) {
            if (!read(socket, answers)) {
                throw new AssertionError("a good login is refused: " + answers.toString(ISO_8859_1));
            }
        }
    }

    private void send(Socket socket, int options, List<byte[]> parts, ByteArrayOutputStream answers)
            throws IOException {
        for (byte[] part : parts) {
            if (part.length == 0) {
                readUntilQuiet(socket, answers);
            } else {
                socket.getOutputStream().write((options & UNFRAMED) != 0 ? part : frame(inReply(part, answers)));
            }
        }
        socket.getOutputStream().write(goodbye());
        readUntilQuiet(socket, answers);
    }

    private void readUntilQuiet(Socket socket, ByteArrayOutputStream answers) throws IOException {
        socket.setSoTimeout(quietMillis);
        try {
            // An input may set up a cycle that delivers for ever.
            for (int reads = 0; reads < 100 && read(socket, answers); reads++) {}
        } catch (SocketTimeoutException quiet) {
            // The broker waits for more.
        }
    }

    private static boolean read(Socket socket, ByteArrayOutputStream answers) throws IOException {
        byte[] bytes = new byte[4096];
        int length = socket.getInputStream().read(bytes);
        answers.write(bytes, 0, Math.max(length, 0));
        return length >= 0;
    }
}
