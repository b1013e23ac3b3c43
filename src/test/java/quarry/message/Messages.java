package quarry.message;

import java.util.ArrayList;
import java.util.List;

/** Builds messages and tables for tests. */
public final class Messages {
    private Messages() {}

    public static Message of(boolean persistent, int priority, byte[] body, long receivedAtMillis) {
        ByteWriter bytes = new ByteWriter()
                .writeText("")
                .writeText("")
                .writeShort(Property.DELIVERY_MODE.flag() | Property.PRIORITY.flag())
                .writeOctet(persistent ? 2 : 1)
                .writeOctet(priority);
        int bodyOffset = bytes.size();
        return new Message(bytes.writeBytes(body).finish(), bodyOffset, receivedAtMillis);
    }

    public static Message withKey(String routingKey) {
        return of(false, 0, new byte[0], 0).withAddress(ShortString.EMPTY, ShortString.of(routingKey));
    }

    /** Takes names and values in turn. */
    public static FieldTable table(Object... namesAndValues) {
        List<FieldTable.Entry> entries = new ArrayList<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            entries.add(new FieldTable.Entry(ShortString.of((String) namesAndValues[i]), value(namesAndValues[i + 1])));
        }
        return FieldTable.of(entries);
    }

    private static FieldValue value(Object value) {
        if (value instanceof Number number) {
            return FieldValue.of(number.longValue());
        }
        return value instanceof Boolean flag ? FieldValue.of(flag) : FieldValue.of((String) value);
    }
}
