package quarry.stomp;

import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import quarry.message.Property;
import quarry.stomp.wire.Header;

/** Which header stands for which of a message's properties. */
final class PropertyHeaders {
    private static final Map<Header, Property> PROPERTIES = new EnumMap<>(Header.class);
    private static final Map<Property, Header> HEADERS = new EnumMap<>(Property.class);

    static {
        pair(Header.CONTENT_TYPE, Property.CONTENT_TYPE);
        pair(Header.CONTENT_ENCODING, Property.CONTENT_ENCODING);
        pair(Header.PERSISTENT, Property.DELIVERY_MODE);
        pair(Header.PRIORITY, Property.PRIORITY);
        pair(Header.CORRELATION_ID, Property.CORRELATION_ID);
        pair(Header.REPLY_TO, Property.REPLY_TO);
        pair(Header.EXPIRATION, Property.EXPIRATION);
        pair(Header.AMQP_MESSAGE_ID, Property.MESSAGE_ID);
        pair(Header.TIMESTAMP, Property.TIMESTAMP);
        pair(Header.TYPE, Property.TYPE);
        pair(Header.USER_ID, Property.USER_ID);
        pair(Header.APP_ID, Property.APP_ID);
    }

    private PropertyHeaders() {}

    private static void pair(Header header, Property property) {
        PROPERTIES.put(header, property);
        HEADERS.put(property, header);
    }

    static @Nullable Property propertyOf(@Nullable Header header) {
        return header == null ? null : PROPERTIES.get(header);
    }

    static @Nullable Header headerOf(Property property) {
        return HEADERS.get(property);
    }
}
