package quarry.perf.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.function.Consumer;
import java.util.function.LongConsumer;
import quarry.message.BrokerException;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;
import quarry.message.ReadBuffer;
import quarry.mqtt.wire.PacketDecoder;
import quarry.mqtt.wire.Wire;

/** An MQTT 5 connection, without a keep-alive. */
public final class MqttClient extends Client {
    // Packet types.
    private static final int CONNECT = 1;
    private static final int CONNACK = 2;
    private static final int PUBLISH = 3;
    private static final int PUBACK = 4;
    private static final int SUBSCRIBE = 8;
    private static final int SUBACK = 9;
    private static final int DISCONNECT = 14;

    private static final int LOGIN_AND_CLEAN_START = 0xC2;
    private static final int SESSION_EXPIRY = 0x11;
    private static final int RECEIVE_MAXIMUM = 0x21;
    private static final int FIRST_ERROR = 0x80;
    private static final int MAX_PACKET_ID = 0xFFFF;

    /** A persistent session ends with its goodbye, and after a failed run this much later. */
    private static final int EXPIRY_SECONDS = 60;

    private final PacketDecoder in = new PacketDecoder();
    private Consumer<ByteReader> messages = body -> {
        throw new RunFailure("the broker sent a message to a connection that does not subscribe");
    };
    private LongConsumer confirms = number -> {};
    private int subscribedQos;
    private long published;

    private MqttClient(EventLoop loop, Link link) {
        super(loop, link);
    }

    /** Logs in on another port of the loop's broker, and does not wait for the answer. A prefetch of zero is none. */
    public static MqttClient connect(EventLoop loop, int port, String id, boolean persistent, int prefetch) {
        Endpoint endpoint = loop.endpoint().withPort(port);
        MqttClient client = loop.open(endpoint, link -> new MqttClient(loop, link));
        ByteWriter fields = text(new ByteWriter(), "MQTT")
                .writeOctet(5)
                .writeOctet(LOGIN_AND_CLEAN_START)
                .writeShort(0);
        fields.writeOctet(8)
                .writeOctet(SESSION_EXPIRY)
                .writeInt(persistent ? EXPIRY_SECONDS : 0)
                .writeOctet(RECEIVE_MAXIMUM)
                .writeShort(prefetch == 0 ? MAX_PACKET_ID : prefetch);
        String user = endpoint.vhost().equals("/") ? endpoint.user() : endpoint.vhost() + ":" + endpoint.user();
        client.request(CONNECT << 4, text(text(text(fields, id), user), endpoint.password()));
        return client;
    }

    private static ByteWriter text(ByteWriter out, String text) {
        return Wire.writeBinary(out, text.getBytes(UTF_8));
    }

    private void request(int firstByte, ByteWriter fields) {
        expectReply();
        Wire.writeVariableInteger(out().writeOctet(firstByte), fields.size()).writeBytes(fields.finish());
    }

    /** Each message at QoS 1 is acknowledged once the handler has seen it. */
    public void subscribe(String filter, int qos, Consumer<ByteReader> handler) {
        messages = handler;
        subscribedQos = qos;
        request(
                SUBSCRIBE << 4 | 2,
                text(new ByteWriter().writeShort(1).writeOctet(0), filter).writeOctet(qos));
    }

    /** The handler is told which publish at QoS 1 it was, counting from one. */
    public void onConfirm(LongConsumer handler) {
        confirms = handler;
    }

    /** Returns where in {@link #out} the caller must put the payload. */
    public int publish(byte[] topic, int qos, int payloadBytes) {
        int length = Short.BYTES + topic.length + qos * Short.BYTES + 1 + payloadBytes;
        ByteWriter out = Wire.writeVariableInteger(out().writeOctet(PUBLISH << 4 | qos << 1), length);
        Wire.writeBinary(out, topic);
        if (qos > 0) {
            out.writeShort((int) (published++ % MAX_PACKET_ID) + 1);
        }
        return out.writeOctet(0).reserve(payloadBytes);
    }

    @Override
    void requestClose() {
        out().writeOctet(DISCONNECT << 4)
                .writeOctet(7)
                .writeOctet(0)
                .writeOctet(5)
                .writeOctet(SESSION_EXPIRY)
                .writeInt(0);
        link.flush();
        link.close();
    }

    @Override
    ReadBuffer input() {
        return in;
    }

    @Override
    void handleFrames() {
        try {
            while (in.next()) {
                handle(in.firstByte(), in.content());
            }
            loop.noteProgress();
        } catch (BrokerException unreadable) {
            throw new RunFailure("the broker does not speak MQTT on that port: " + unreadable.reason());
        }
    }

    private void handle(int firstByte, ByteReader fields) {
        switch (firstByte >> 4) {
            case PUBLISH -> receive(firstByte >> 1 & 3, fields);
            case PUBACK -> {
                long lag = Math.floorMod(published - fields.readShort(), MAX_PACKET_ID);
                check("PUBACK", fields.remaining() == 0 ? 0 : fields.readOctet());
                confirms.accept(published - lag);
            }
            case CONNACK -> {
                check("CONNACK", fields.readShort() & 0xFF);
                replied("CONNACK");
            }
            case SUBACK -> {
                fields.skip(fields.remaining() - 1);
                check("SUBACK", fields.readOctet());
                replied("SUBACK");
            }
            case DISCONNECT ->
                throw RunFailure.of(
                        "the broker sent DISCONNECT 0x%02X", fields.remaining() == 0 ? 0 : fields.readOctet());
            default -> throw RunFailure.of("the broker sent an unexpected packet of type %d", firstByte >> 4);
        }
    }

    private static void check(String packet, int reason) {
        if (reason >= FIRST_ERROR) {
            throw RunFailure.of("the broker sent %s 0x%02X", packet, reason);
        }
    }

    private void receive(int qos, ByteReader fields) {
        if (qos != subscribedQos) {
            throw RunFailure.of("damaged delivery: a message has QoS %d instead of %d", qos, subscribedQos);
        }
        fields.skip(fields.readShort());
        if (qos > 0) {
            out().writeOctet(PUBACK << 4).writeOctet(2).writeShort(fields.readShort());
        }
        fields.skip(Wire.readVariableInteger(fields));
        messages.accept(fields);
    }
}
