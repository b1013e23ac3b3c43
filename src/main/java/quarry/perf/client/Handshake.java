package quarry.perf.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import quarry.amqp.wire.Frame;
import quarry.amqp.wire.Method;
import quarry.message.ByteReader;
import quarry.message.FieldTable;
import quarry.message.FieldValue;

/** Takes a new socket as far as an open connection. */
final class Handshake {
    private static final FieldTable CLIENT_PROPERTIES = FieldTable.EMPTY
            .with("product", FieldValue.of("quarry perf"))
            .with(
                    "capabilities",
                    FieldValue.of(FieldTable.EMPTY
                            .with("authentication_failure_close", FieldValue.of(true))
                            .with("basic.nack", FieldValue.of(true))
                            .with("connection.blocked", FieldValue.of(true))
                            .with("consumer_cancel_notify", FieldValue.of(true))
                            .with("publisher_confirms", FieldValue.of(true))));

    private Handshake() {}

    /** What both ends agreed on, and the broker's product name and version. */
    record Terms(String broker, int frameBytes, int heartbeatSeconds) {
        static final Terms INITIAL = new Terms("", Frame.MIN_SIZE_BYTES, 0);
    }

    static void perform(Connection connection, Endpoint endpoint) {
        Channel control = connection.channel(0);
        connection.out().writeBytes(Frame.protocolHeader());
        connection.expectReply();
        ByteReader start = control.awaitReplies();
        start.skip(2);
        FieldTable server = start.readTable();

        byte[] login = ("\0" + endpoint.user() + "\0" + endpoint.password()).getBytes(UTF_8);
        ByteReader tune = control.call(
                Method.CONNECTION_START_OK,
                out -> out.writeTable(CLIENT_PROPERTIES)
                        .writeText("PLAIN")
                        .writeLongString(login)
                        .writeText("en_US"));
        int maxChannels = tune.readShort();
        int offeredFrameBytes = tune.readInt();
        int frameBytes = offeredFrameBytes > 0
                ? Math.min(offeredFrameBytes, Connection.MAX_FRAME_BYTES)
                : Connection.MAX_FRAME_BYTES;
        int heartbeatSeconds = tune.readShort();
        control.send(
                Method.CONNECTION_TUNE_OK,
                out -> out.writeShort(maxChannels).writeInt(frameBytes).writeShort(heartbeatSeconds));
        connection.agreeOn(new Terms(describe(server), frameBytes, heartbeatSeconds));

        control.call(
                Method.CONNECTION_OPEN,
                out -> out.writeText(endpoint.vhost()).writeText("").writeBit(false));
    }

    private static String describe(FieldTable server) {
        FieldValue product = server.get("product");
        FieldValue version = server.get("version");
        if (product == null) {
            return "an unnamed broker";
        }
        // Compatible brokers give the RabbitMQ version that they follow, not their own.
        return version != null && product.toString().equals("RabbitMQ") ? product + " " + version : product.toString();
    }
}
