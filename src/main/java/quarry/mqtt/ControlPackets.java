package quarry.mqtt;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandler;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.mqtt.MqttDecoder;
import io.netty.handler.codec.mqtt.MqttEncoder;
import io.netty.handler.codec.mqtt.MqttFixedHeader;
import io.netty.handler.codec.mqtt.MqttIdentifierRejectedException;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType;
import io.netty.handler.codec.mqtt.MqttQoS;
import io.netty.handler.codec.mqtt.MqttUnacceptableProtocolVersionException;
import io.netty.handler.codec.mqtt.MqttVersion;
import io.netty.util.AttributeKey;
import org.jspecify.annotations.Nullable;
import quarry.mqtt.wire.Wire;

/**
 * Netty's codec, for one whole packet at a time, so that an idle connection keeps none of it. PUBLISH does not come here:
 * Netty takes the last property for payload if it has two bytes and the others have 126 or more.
 */
final class ControlPackets {
    /** Where Netty's codec keeps what it has learned from a CONNECT. */
    private static final AttributeKey<MqttVersion> VERSION = AttributeKey.valueOf("NETTY_CODEC_MQTT_VERSION");

    private ControlPackets() {}

    static MqttMessage decode(byte[] packet, MqttVersion version) {
        EmbeddedChannel codec = open(new MqttDecoder(packet.length, Wire.MAX_STRING_BYTES), version);
        ByteBuf bytes = Unpooled.wrappedBuffer(packet);
        codec.writeInbound(bytes);
        MqttMessage message = codec.readInbound();
        boolean hasRest = bytes.isReadable() || !codec.inboundMessages().isEmpty();
        codec.finishAndReleaseAll();
        Throwable failure = message == null ? null : message.decoderResult().cause();
        if (failure instanceof MqttUnacceptableProtocolVersionException) {
            throw Reason.UNSUPPORTED_PROTOCOL_VERSION.because("the protocol is none of MQTT 3.1, 3.1.1 and 5.0");
        }
        if (failure instanceof MqttIdentifierRejectedException) {
            throw Reason.CLIENT_IDENTIFIER_NOT_VALID.because("MQTT 3.1 needs a client id");
        }
        if (message == null || failure != null || hasRest) {
            throw Reason.MALFORMED_PACKET.because("a packet is malformed: "
                    + (failure == null ? "its fields do not end where it does" : failure.getMessage()));
        }
        return message;
    }

    static byte[] encode(MqttMessage message, MqttVersion version) {
        EmbeddedChannel codec = open(MqttEncoder.INSTANCE, version);
        codec.writeOutbound(message);
        byte[] packet = ByteBufUtil.getBytes((ByteBuf) codec.outboundMessages().element());
        codec.finishAndReleaseAll();
        return packet;
    }

    private static EmbeddedChannel open(ChannelHandler handler, MqttVersion version) {
        EmbeddedChannel codec = new EmbeddedChannel(handler);
        codec.attr(VERSION).set(version);
        return codec;
    }

    static MqttFixedHeader header(MqttMessageType type) {
        return new MqttFixedHeader(type, false, MqttQoS.AT_MOST_ONCE, false, 0);
    }

    /** Integers are unsigned. */
    static long number(MqttProperties properties, MqttPropertyType type, long absent) {
        return value(properties, type) instanceof Integer number ? Integer.toUnsignedLong(number) : absent;
    }

    static @Nullable Object value(MqttProperties properties, MqttPropertyType type) {
        MqttProperties.MqttProperty<?> property = properties.getProperty(type.value());
        return property == null ? null : property.value();
    }

    /** Netty puts U+FFFD in place of what is not UTF-8, which would make different names the same. */
    static boolean isWellFormed(String decoded) {
        return decoded.indexOf('\uFFFD') < 0 && decoded.indexOf(0) < 0;
    }
}
