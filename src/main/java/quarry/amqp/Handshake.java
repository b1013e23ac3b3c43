package quarry.amqp;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import quarry.amqp.wire.Frame;
import quarry.amqp.wire.FrameWriter;
import quarry.amqp.wire.Method;
import quarry.broker.Broker;
import quarry.broker.Session;
import quarry.broker.report.ClientInfo;
import quarry.message.BrokerException;
import quarry.message.ByteReader;
import quarry.message.FieldTable;
import quarry.message.FieldType;
import quarry.message.FieldValue;
import quarry.message.ReplyCode;
import quarry.net.ClientSocket;
import quarry.topology.User;

/** From the protocol header to an open session, and what was agreed on the way. The defaults are RabbitMQ's. */
final class Handshake {
    static final int HEADER_BYTES = 8;

    private static final int MAX_CHANNELS = 2047;
    private static final int MAX_FRAME_BYTES = 128 * 1024;
    private static final int HEARTBEAT_SECONDS = 60;

    /** What some old clients send, though they speak 0-9-1. */
    private static final byte[] OLD_HEADER = {'A', 'M', 'Q', 'P', 1, 1, 0, 9};

    private final Broker broker;
    private final ClientSocket socket;
    private final Framing framing;
    private final Connection connection;
    private final Sasl sasl;
    private @Nullable Method expected;
    private FieldTable properties = FieldTable.EMPTY;
    private FieldTable capabilities = FieldTable.EMPTY;
    private String mechanism = "";
    private @Nullable User user;
    private int maxChannels;
    private int maxFrameBytes;
    private int heartbeatSeconds;

    Handshake(Broker broker, ClientSocket socket, Connection connection) {
        this.connection = connection;
        this.broker = broker;
        this.socket = socket;
        this.framing = connection.framing();
        this.sasl = new Sasl(broker, socket);
    }

    boolean hasStarted() {
        return expected != null;
    }

    /** Returns whether the client speaks this protocol. If not, it is told which one the broker speaks. */
    boolean start(byte[] header) {
        FrameWriter frames = framing.frames();
        if (!Arrays.equals(header, Frame.protocolHeader()) && !Arrays.equals(header, OLD_HEADER)) {
            frames.bytes().writeBytes(Frame.protocolHeader());
            return false;
        }
        frames.startMethod(0, Method.CONNECTION_START)
                .writeOctet(0)
                .writeOctet(9)
                .writeTable(ServerProperties.of(broker.schema().parameters().clusterName()))
                .writeLongString(sasl.mechanisms().getBytes(US_ASCII))
                .writeLongString("en_US".getBytes(US_ASCII));
        frames.endFrame();
        expected = Method.CONNECTION_START_OK;
        return true;
    }

    /** Takes the client's next method. After the last one, it returns the session. */
    @Nullable
    Session advance(Method method, ByteReader arguments) {
        if (method != expected) {
            throw new BrokerException(ReplyCode.COMMAND_INVALID, "expected '" + expected + "', got '" + method + "'");
        }
        switch (method) {
            case CONNECTION_START_OK -> logIn(arguments);
            case CONNECTION_TUNE_OK -> tune(arguments);
            default -> {
                Session session = broker.openSession(
                        Objects.requireNonNull(user), arguments.readText(), clientInfo(), connection);
                FrameWriter frames = framing.frames();
                frames.startMethod(0, Method.CONNECTION_OPEN_OK).writeText("");
                frames.endFrame();
                return session;
            }
        }
        return null;
    }

    private void logIn(ByteReader arguments) {
        properties = arguments.readTable();
        FieldValue offered = properties.get("capabilities");
        capabilities = offered != null && offered.type() == FieldType.TABLE ? offered.asTable() : FieldTable.EMPTY;
        mechanism = arguments.readText();
        connection.awaitLogin(sasl.logIn(mechanism, arguments.readLongString()), this::offerTuning);
    }

    private ClientInfo clientInfo() {
        return connection.clientInfo(
                "AMQP 0-9-1",
                mechanism,
                properties,
                new ClientInfo.Tuning(maxChannels, maxFrameBytes, heartbeatSeconds));
    }

    private void offerTuning(User loggedIn) {
        user = loggedIn;

        FrameWriter frames = framing.frames();
        frames.startMethod(0, Method.CONNECTION_TUNE)
                .writeShort(MAX_CHANNELS)
                .writeInt(MAX_FRAME_BYTES)
                .writeShort(HEARTBEAT_SECONDS);
        frames.endFrame();
        expected = Method.CONNECTION_TUNE_OK;
    }

    /** All that a client is told about why its login failed. */
    BrokerException loginRefusal() {
        return new BrokerException(
                ReplyCode.ACCESS_REFUSED,
                "Login was refused using authentication mechanism " + mechanism
                        + ". For details see the broker logfile.");
    }

    private void tune(ByteReader arguments) {
        maxChannels = agreed("channel_max", arguments.readShort(), 1, MAX_CHANNELS);
        long frameBytes = Integer.toUnsignedLong(arguments.readInt());
        maxFrameBytes = agreed("frame_max", frameBytes, Frame.MIN_SIZE_BYTES, MAX_FRAME_BYTES);
        framing.limitFramesTo(maxFrameBytes);
        heartbeatSeconds = arguments.readShort();
        expected = Method.CONNECTION_OPEN;
    }

    /** Zero asks for no limit at all. */
    private static int agreed(String name, long value, int min, int max) {
        if (value == 0 || value > max) {
            throw notAllowed(name, value, "higher than the maximum", max);
        }
        if (value < min) {
            throw notAllowed(name, value, "lower than the minimum", min);
        }
        return (int) value;
    }

    private static BrokerException notAllowed(String name, long value, String comparison, int bound) {
        return new BrokerException(
                ReplyCode.NOT_ALLOWED,
                "negotiated %s = %d is %s allowed value (%d)".formatted(name, value, comparison, bound));
    }

    boolean clientSupports(String capability) {
        FieldValue value = capabilities.get(capability);
        return value != null && value.type() == FieldType.BOOL && value.asBoolean();
    }

    int maxChannels() {
        return maxChannels;
    }

    int heartbeatSeconds() {
        return heartbeatSeconds;
    }

    /** Names the client in the log. */
    @Override
    public String toString() {
        ClientInfo.Address address = ClientInfo.Address.of(socket.remote());
        return "AMQP connection from " + address + (user == null ? "" : " (user '" + user.name() + "')");
    }
}
