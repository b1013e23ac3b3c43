package quarry.mqtt;

import io.netty.handler.codec.mqtt.MqttMessageType;
import quarry.message.ByteWriter;
import quarry.message.Message;
import quarry.mqtt.wire.Wire;
import quarry.protocol.Transport;

/** Writes one client's PUBLISH packets. */
record PublishWriter(Transport transport, boolean isVersion5, long maxPacketBytes) {
    /** The packet id is zero for QoS 0. Returns false, and writes nothing, if the client could not take the packet. */
    boolean write(Audience.Copy copy, int packetId, boolean duplicate, long nowMillis) {
        Message message = copy.message();
        byte[] properties =
                isVersion5 ? Outbound.propertiesOf(message, copy.subscriptionIds(), nowMillis) : Outbound.NO_PROPERTIES;
        int length = Short.BYTES
                + copy.topic().length
                + (packetId == 0 ? 0 : Short.BYTES)
                + (isVersion5 ? Wire.sizeOfVariableInteger(properties.length) + properties.length : 0)
                + message.bodySize();
        if (1 + Wire.sizeOfVariableInteger(length) + length > maxPacketBytes || !Topics.isTopic(copy.topic())) {
            return false;
        }
        int flags = (duplicate && packetId != 0 ? 8 : 0) | copy.qos() << 1 | (copy.retain() ? 1 : 0);
        ByteWriter out = transport.output().writeOctet(MqttMessageType.PUBLISH.value() << 4 | flags);
        Wire.writeBinary(Wire.writeVariableInteger(out, length), copy.topic());
        if (packetId != 0) {
            out.writeShort(packetId);
        }
        if (isVersion5) {
            Wire.writeVariableInteger(out, properties.length).writeBytes(properties);
        }
        transport.writeBody(message.bytes(), message.bodyOffset(), message.bodySize());
        return true;
    }
}
