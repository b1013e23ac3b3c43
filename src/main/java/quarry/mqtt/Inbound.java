package quarry.mqtt;

import static io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType.CONTENT_TYPE;
import static io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType.CORRELATION_DATA;
import static io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType.PAYLOAD_FORMAT_INDICATOR;
import static io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType.PUBLICATION_EXPIRY_INTERVAL;
import static io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType.RESPONSE_TOPIC;
import static io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType.USER_PROPERTY;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttProperties.StringPair;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;
import quarry.message.FieldTable;
import quarry.message.FieldValue;
import quarry.message.Message;
import quarry.message.Property;
import quarry.message.ShortString;
import quarry.message.TimeToLive;
import quarry.mqtt.wire.Wire;

/** Makes the broker's message of what a client publishes. {@link Outbound} goes the other way. */
final class Inbound {
    /** An AMQP consumer must get all properties in one frame. */
    static final int MAX_PROPERTY_BYTES = 64 * 1024;

    static final ShortString EXCHANGE = ShortString.of(Topics.EXCHANGE);
    private static final byte[] NONE = {};

    /** The lengths of the address's parts, the property flags, and the delivery mode. */
    private static final int FIXED_BYTES = 5;

    private Inbound() {}

    /** The publisher's client id is given only if it must not get the message back. */
    static Message toMessage(Publish publish, @Nullable String publisher, long nowMillis) {
        byte[] key = Topics.keyOf(publish.topic());
        boolean isPlain = publish.properties().isEmpty()
                && !publish.retain()
                && publisher == null
                && !Topics.contains(publish.topic(), '.');
        Details details = isPlain ? Details.NONE : detailsOf(publish, publisher, nowMillis);
        ByteReader payload = publish.payload();
        int bodyOffset = FIXED_BYTES + EXCHANGE.length() + key.length + details.before.length + details.after.length;
        byte[] bytes = new ByteWriter(bodyOffset + payload.remaining())
                .writeShortString(EXCHANGE)
                .writeOctet(key.length)
                .writeBytes(key)
                .writeShort(details.flags | Property.DELIVERY_MODE.flag())
                .writeBytes(details.before)
                .writeOctet(publish.qos() == 0 ? 1 : 2)
                .writeBytes(details.after)
                .writeBytes(payload.array(), payload.position(), payload.remaining())
                .finish();
        return new Message(bytes, bodyOffset, nowMillis);
    }

    /** The encoded properties that come before the delivery mode, and after it. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Details(int flags, byte[] before, byte[] after) {
        static final Details NONE = new Details(0, Inbound.NONE, Inbound.NONE);
    }

    private static Details detailsOf(Publish publish, @Nullable String publisher, long nowMillis) {
        MqttProperties properties = publish.properties();
        List<FieldTable.Entry> headers = ownHeaders(publish, publisher);
        ByteWriter before = new ByteWriter();
        ByteWriter after = new ByteWriter();
        int flags = 0;
        if (ControlPackets.value(properties, CONTENT_TYPE) instanceof String type) {
            flags |= put(type.getBytes(UTF_8), Property.CONTENT_TYPE, before, Header.CONTENT_TYPE, headers);
        }
        if (ControlPackets.value(properties, CORRELATION_DATA) instanceof byte[] data) {
            flags |= put(data, Property.CORRELATION_ID, after, Header.CORRELATION_ID, headers);
        }
        long expirySeconds = ControlPackets.number(properties, PUBLICATION_EXPIRY_INTERVAL, -1);
        if (expirySeconds >= 0) {
            flags |= Property.EXPIRATION.flag() | Property.TIMESTAMP.flag();
            after.writeText(Long.toString(Math.min(expirySeconds * 1000, TimeToLive.MAX_MILLIS)))
                    .writeLong(nowMillis / 1000);
        }
        addUserProperties(properties, headers);
        if (!headers.isEmpty()) {
            flags |= Property.HEADERS.flag();
            before.writeTable(FieldTable.of(headers));
        }
        if (before.size() > MAX_PROPERTY_BYTES) {
            throw tooManyProperties();
        }
        return new Details(flags, before.finish(), after.finish());
    }

    static Violation tooManyProperties() {
        return Reason.PACKET_TOO_LARGE.because(
                "a message's properties are larger than " + MAX_PROPERTY_BYTES + " bytes");
    }

    private static List<FieldTable.Entry> ownHeaders(Publish publish, @Nullable String publisher) {
        List<FieldTable.Entry> headers = new ArrayList<>();
        if (Topics.contains(publish.topic(), '.')) {
            headers.add(Header.TOPIC.with(FieldValue.of(new String(publish.topic(), UTF_8))));
        }
        if (publish.retain()) {
            headers.add(Header.RETAIN.with(FieldValue.of(true)));
        }
        if (publisher != null) {
            headers.add(Header.PUBLISHER.with(FieldValue.of(publisher)));
        }
        if (ControlPackets.number(publish.properties(), PAYLOAD_FORMAT_INDICATOR, 0) == 1) {
            headers.add(Header.UTF8_PAYLOAD.with(FieldValue.of(true)));
        }
        if (ControlPackets.value(publish.properties(), RESPONSE_TOPIC) instanceof String topic) {
            if (!Topics.isTopic(topic.getBytes(UTF_8))) {
                throw Reason.PROTOCOL_ERROR.because("a response topic is empty or has a wildcard");
            }
            headers.add(Header.REPLY_TO_KEY.with(FieldValue.of(topic.replace('/', '.'))));
            if (topic.contains(".")) {
                headers.add(Header.RESPONSE_TOPIC.with(FieldValue.of(topic)));
            }
        }
        return headers;
    }

    /** What a property cannot hold goes into a header. Returns the property's flag if it is used. */
    private static int put(
            byte[] value, Property property, ByteWriter out, Header otherwise, List<FieldTable.Entry> headers) {
        if (value.length > ShortString.MAX_BYTES || !Wire.isString(value)) {
            headers.add(otherwise.with(FieldValue.binary(value)));
            return 0;
        }
        out.writeOctet(value.length).writeBytes(value);
        return property.flag();
    }

    /** Each name's first value is a header. If that leaves any out, one more header has them all. */
    private static void addUserProperties(MqttProperties properties, List<FieldTable.Entry> headers) {
        if (!(ControlPackets.value(properties, USER_PROPERTY) instanceof List<?> pairs)) {
            return;
        }
        Set<String> names = new HashSet<>();
        List<FieldValue> all = new ArrayList<>();
        for (Object one : pairs) {
            StringPair pair = (StringPair) one;
            FieldValue value = FieldValue.of(pair.value);
            if (Header.isFree(pair.key) && names.add(pair.key)) {
                headers.add(new FieldTable.Entry(ShortString.of(pair.key), value));
            }
            all.add(FieldValue.of(pair.key));
            all.add(value);
        }
        if (names.size() < pairs.size()) {
            headers.add(Header.USER_PROPERTIES.with(FieldValue.of(all)));
        }
    }
}
