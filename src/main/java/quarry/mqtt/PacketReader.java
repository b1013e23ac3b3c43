package quarry.mqtt;

import io.netty.handler.codec.mqtt.MqttMessageType;
import quarry.message.Message;
import quarry.mqtt.wire.PacketDecoder;

/** A client's packets. One that is too large is refused as soon as its length is known. */
final class PacketReader extends PacketDecoder {
    /** Of a whole PUBLISH, as on RabbitMQ. */
    static final int MAX_PUBLISH_BYTES = Message.MAX_BODY_BYTES;

    /** Of any other packet, and so of all that a client can make the broker hold before its login. */
    private static final int MAX_CONTROL_BYTES = 128 * 1024;

    private boolean loggedIn;

    void allowLargePublishes() {
        loggedIn = true;
    }

    boolean isPublish() {
        return firstByte() >> 4 == MqttMessageType.PUBLISH.value();
    }

    @Override
    protected void announced(int size) {
        int limit = loggedIn && isPublish() ? MAX_PUBLISH_BYTES : MAX_CONTROL_BYTES;
        if (size > limit) {
            throw Reason.PACKET_TOO_LARGE.because("a packet of " + size + " bytes is larger than " + limit);
        }
    }

    void discard() {
        position = end;
    }
}
