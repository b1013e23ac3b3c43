package quarry.message;

import java.util.ArrayList;
import java.util.List;

/** The headers {@code CC} and {@code BCC}, with which a publisher adds routing keys to a message. */
public final class RoutingKeys {
    private static final ShortString CC = ShortString.of("CC");
    private static final ShortString BCC = ShortString.of("BCC");

    private RoutingKeys() {}

    /** The keys of both headers. Throws a {@code BrokerException} if one of them is no array. */
    public static List<ShortString> extra(Message message) {
        if (!message.has(Property.HEADERS)) {
            return List.of();
        }
        FieldTable headers = message.headers();
        List<ShortString> visible = keysIn(headers, CC);
        List<ShortString> blind = keysIn(headers, BCC);
        if (blind.isEmpty()) {
            return visible;
        }
        blind.addAll(visible);
        return blind;
    }

    /** The message as consumers may see it. */
    public static Message withoutBlindKeys(Message message) {
        FieldTable headers = message.headers();
        return headers.get(BCC) == null ? message : message.withHeaders(headers.without(BCC));
    }

    private static List<ShortString> keysIn(FieldTable headers, ShortString name) {
        FieldValue header = headers.get(name);
        if (header == null) {
            return List.of();
        }
        if (header.type() != FieldType.ARRAY) {
            throw BrokerException.preconditionFailed(
                    "invalid message: {unacceptable_type_in_header,\"%s\",%s}".formatted(name, header.type()));
        }
        List<ShortString> keys = new ArrayList<>();
        for (FieldValue element : header.asList()) {
            ShortString key = element.asShortString();
            if (key != null) {
                keys.add(key);
            }
        }
        return keys;
    }
}
