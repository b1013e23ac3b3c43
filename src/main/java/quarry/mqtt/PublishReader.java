package quarry.mqtt;

import static io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType.TOPIC_ALIAS;

import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttProperties.BinaryProperty;
import io.netty.handler.codec.mqtt.MqttProperties.IntegerProperty;
import io.netty.handler.codec.mqtt.MqttProperties.MqttProperty;
import io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType;
import io.netty.handler.codec.mqtt.MqttProperties.StringProperty;
import io.netty.handler.codec.mqtt.MqttProperties.UserProperty;
import java.util.Objects;
import quarry.message.ByteReader;
import quarry.mqtt.wire.Wire;

/** Reads one client's PUBLISH packets, and keeps its topic aliases. */
final class PublishReader {
    /** As on RabbitMQ. */
    static final int MAX_TOPIC_ALIAS = 16;

    private final boolean isVersion5;
    private final byte[][] aliases;
    private int packetId;

    PublishReader(boolean isVersion5) {
        this.isVersion5 = isVersion5;
        this.aliases = new byte[isVersion5 ? MAX_TOPIC_ALIAS : 0][];
    }

    /** That of the last packet, or zero for QoS 0. */
    int packetId() {
        return packetId;
    }

    Publish read(int firstByte, ByteReader in) {
        int qos = firstByte >> 1 & 3;
        if (qos == 2 && isVersion5) {
            throw Reason.QOS_NOT_SUPPORTED.because("the highest QoS is 1");
        }
        byte[] topic = Wire.readBinary(in);
        packetId = qos == 0 ? 0 : in.readShort();
        if (qos == 3 || (qos > 0 && packetId == 0)) {
            throw Reason.MALFORMED_PACKET.because("a PUBLISH has QoS 3 or the packet id 0");
        }
        MqttProperties properties = isVersion5 ? readProperties(in) : MqttProperties.NO_PROPERTIES;
        long alias = properties.isEmpty() ? -1 : ControlPackets.number(properties, TOPIC_ALIAS, -1);
        return new Publish(alias < 0 ? topic : resolve((int) alias, topic), qos, (firstByte & 1) != 0, properties, in);
    }

    private byte[] resolve(int alias, byte[] topic) {
        if (alias == 0 || alias > aliases.length) {
            throw Reason.TOPIC_ALIAS_INVALID.because("a topic alias must be from 1 to " + aliases.length);
        }
        if (topic.length > 0) {
            aliases[alias - 1] = topic;
        } else if (aliases[alias - 1] == null) {
            throw Reason.PROTOCOL_ERROR.because("the topic alias " + alias + " is not set");
        }
        return aliases[alias - 1];
    }

    private static MqttProperties readProperties(ByteReader packet) {
        int length = Wire.readVariableInteger(packet);
        if (length == 0) {
            return MqttProperties.NO_PROPERTIES;
        }
        int start = packet.skip(length);
        if (length > Inbound.MAX_PROPERTY_BYTES) {
            throw Inbound.tooManyProperties();
        }
        ByteReader in = new ByteReader(packet.array(), start, start + length);
        MqttProperties properties = new MqttProperties();
        while (in.remaining() > 0) {
            MqttProperty<?> property = readProperty(in.readOctet(), in);
            if (!(property instanceof UserProperty) && properties.getProperty(property.propertyId()) != null) {
                throw Reason.PROTOCOL_ERROR.because("a PUBLISH has the property " + property.propertyId() + " twice");
            }
            properties.add(property);
        }
        return properties;
    }

    private static MqttProperty<?> readProperty(int id, ByteReader in) {
        return switch (typeOf(id)) {
            case PAYLOAD_FORMAT_INDICATOR -> new IntegerProperty(id, in.readOctet());
            case TOPIC_ALIAS -> new IntegerProperty(id, in.readShort());
            case PUBLICATION_EXPIRY_INTERVAL -> new IntegerProperty(id, in.readInt());
            case CONTENT_TYPE, RESPONSE_TOPIC -> new StringProperty(id, Wire.readString(in));
            case CORRELATION_DATA -> new BinaryProperty(id, Wire.readBinary(in));
            case USER_PROPERTY -> new UserProperty(Wire.readString(in), Wire.readString(in));
            default -> throw misplaced(id);
        };
    }

    private static MqttPropertyType typeOf(int id) {
        try {
            return Objects.requireNonNull(MqttPropertyType.valueOf(id));
        } catch (RuntimeException unknown) {
            throw misplaced(id);
        }
    }

    private static Violation misplaced(int id) {
        return Reason.MALFORMED_PACKET.because("a client's PUBLISH cannot have the property " + id);
    }
}
