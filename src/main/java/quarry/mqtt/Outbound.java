package quarry.mqtt;

import static io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType.CONTENT_TYPE;
import static io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType.CORRELATION_DATA;
import static io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType.PAYLOAD_FORMAT_INDICATOR;
import static io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType.PUBLICATION_EXPIRY_INTERVAL;
import static io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType.RESPONSE_TOPIC;
import static io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType.SUBSCRIPTION_IDENTIFIER;
import static io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType.USER_PROPERTY;

import it.unimi.dsi.fastutil.ints.IntList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import quarry.message.ByteWriter;
import quarry.message.FieldTable;
import quarry.message.FieldType;
import quarry.message.FieldValue;
import quarry.message.Message;
import quarry.message.Property;
import quarry.message.ShortString;
import quarry.mqtt.wire.Wire;

/** Version 5's properties of a message from any protocol. What MQTT does not allow is left out. */
final class Outbound {
    static final byte[] NO_PROPERTIES = {};

    private Outbound() {}

    static byte[] propertiesOf(Message message, IntList subscriptionIds, long nowMillis) {
        if (subscriptionIds.isEmpty()
                && !message.has(Property.HEADERS)
                && !message.has(Property.CONTENT_TYPE)
                && !message.has(Property.CORRELATION_ID)
                && !message.has(Property.EXPIRATION)) {
            return NO_PROPERTIES;
        }
        ByteWriter out = new ByteWriter();
        FieldTable headers = message.headers();
        if (Header.UTF8_PAYLOAD.in(headers) != null) {
            out.writeOctet(PAYLOAD_FORMAT_INDICATOR.value()).writeOctet(1);
        }
        if (message.has(Property.EXPIRATION)) {
            long leftMillis = message.timeToLiveMillis() - Math.max(0, nowMillis - message.receivedAtMillis());
            out.writeOctet(PUBLICATION_EXPIRY_INTERVAL.value()).writeInt((int) Math.max(1, (leftMillis + 999) / 1000));
        }
        byte[] type = valueOf(message.text(Property.CONTENT_TYPE), Header.CONTENT_TYPE.in(headers));
        if (type != null && Wire.isString(type)) {
            Wire.writeBinary(out.writeOctet(CONTENT_TYPE.value()), type);
        }
        byte[] correlation = valueOf(message.text(Property.CORRELATION_ID), Header.CORRELATION_ID.in(headers));
        if (correlation != null && correlation.length <= Wire.MAX_STRING_BYTES) {
            Wire.writeBinary(out.writeOctet(CORRELATION_DATA.value()), correlation);
        }
        writeResponseTopic(out, headers);
        writeUserProperties(out, headers);
        for (int i = 0; i < subscriptionIds.size(); i++) {
            Wire.writeVariableInteger(out.writeOctet(SUBSCRIPTION_IDENTIFIER.value()), subscriptionIds.getInt(i));
        }
        return out.finish();
    }

    private static byte @Nullable [] valueOf(@Nullable ShortString property, @Nullable FieldValue header) {
        if (header != null) {
            return header.asBytes();
        }
        return property == null ? null : property.toBytes();
    }

    private static void writeResponseTopic(ByteWriter out, FieldTable headers) {
        FieldValue key = Header.REPLY_TO_KEY.in(headers);
        if (key != null) {
            FieldValue spelled = Header.RESPONSE_TOPIC.in(headers);
            byte[] topic = spelled == null ? Topics.topicOf(key.asBytes()) : spelled.asBytes();
            if (Topics.isTopic(topic)) {
                Wire.writeBinary(out.writeOctet(RESPONSE_TOPIC.value()), topic);
            }
        }
    }

    private static void writeUserProperties(ByteWriter out, FieldTable headers) {
        FieldValue all = Header.USER_PROPERTIES.in(headers);
        if (all != null && all.type() == FieldType.ARRAY) {
            List<FieldValue> parts = all.asList();
            for (int i = 0; i + 1 < parts.size(); i += 2) {
                writeUserProperty(out, parts.get(i).asBytes(), parts.get(i + 1));
            }
            return;
        }
        for (FieldTable.Entry header : headers.entries()) {
            if (Header.isFree(header.name().toString())) {
                writeUserProperty(out, header.name().toBytes(), header.value());
            }
        }
    }

    private static void writeUserProperty(ByteWriter out, byte[] name, FieldValue value) {
        FieldType type = value.type();
        if (type == FieldType.TABLE || type == FieldType.ARRAY || type == FieldType.VOID) {
            return;
        }
        byte[] text = value.asBytes();
        if (Wire.isString(name) && Wire.isString(text)) {
            Wire.writeBinary(Wire.writeBinary(out.writeOctet(USER_PROPERTY.value()), name), text);
        }
    }
}
