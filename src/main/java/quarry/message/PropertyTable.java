package quarry.message;

import java.util.Arrays;
import java.util.Locale;

/** A message's properties as a table, under the names that RabbitMQ gives them in traces and in its HTTP API. */
public final class PropertyTable {
    private PropertyTable() {}

    public static String nameOf(Property property) {
        return property.name().toLowerCase(Locale.ROOT);
    }

    public static FieldTable of(Message message) {
        return FieldTable.of(Arrays.stream(Property.values())
                .filter(message::has)
                .map(property -> new FieldTable.Entry(ShortString.of(nameOf(property)), valueOf(message, property)))
                .toList());
    }

    private static FieldValue valueOf(Message message, Property property) {
        ByteReader value = new ByteReader(message.encoded(property));
        return switch (property) {
            case HEADERS -> FieldValue.of(message.headers());
            case DELIVERY_MODE, PRIORITY -> FieldValue.of(value.readOctet());
            case TIMESTAMP -> FieldValue.of(value.readLong());
            default -> FieldValue.of(value.readShortString());
        };
    }
}
