package quarry.stomp;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.Set;
import quarry.message.ByteReader;
import quarry.message.FieldTable;
import quarry.message.FieldType;
import quarry.message.Message;
import quarry.message.Property;
import quarry.stomp.wire.FrameWriter;
import quarry.stomp.wire.Header;

/** Writes the headers of a MESSAGE frame that come from the message itself. */
final class MessageMapping {
    /** Some clients take the last of two headers, so a publisher's must not appear beside these. */
    private static final Set<Header> OF_THE_BROKER = EnumSet.of(
            Header.SUBSCRIPTION,
            Header.DESTINATION,
            Header.MESSAGE_ID,
            Header.REDELIVERED,
            Header.ACK,
            Header.CONTENT_LENGTH);

    private static final Set<FieldType> WITHOUT_TEXT = EnumSet.of(FieldType.TABLE, FieldType.ARRAY, FieldType.VOID);

    private static final byte[] TRUE = "true".getBytes(US_ASCII);
    private static final byte[] FALSE = "false".getBytes(US_ASCII);
    private static final byte[] REPLY_QUEUE = Destination.Kind.REPLY_QUEUE.prefix.getBytes(US_ASCII);

    private byte[] lastAddress = {};
    private byte[] lastDestination = {};

    static byte[] textOf(boolean flag) {
        return flag ? TRUE : FALSE;
    }

    byte[] destinationOf(Message message) {
        if (!Arrays.equals(message.bytes(), 0, message.propertiesOffset(), lastAddress, 0, lastAddress.length)) {
            lastAddress = Arrays.copyOf(message.bytes(), message.propertiesOffset());
            lastDestination = Destination.format(message.exchange(), message.routingKey());
        }
        return lastDestination;
    }

    static void writeProperties(FrameWriter frame, Message message) {
        ByteReader values = new ByteReader(message.bytes(), message.propertiesOffset(), message.bodyOffset());
        int flags = values.readShort() & Property.ALL_FLAGS;
        while (flags != 0) {
            Property property = Property.firstOf(flags);
            flags ^= property.flag();
            Header header = PropertyHeaders.headerOf(property);
            if (header == null) {
                property.skip(values);
            } else {
                writeValue(frame.name(header), property, values);
                frame.endLine();
            }
        }
        writeTable(frame, message);
    }

    private static void writeValue(FrameWriter frame, Property property, ByteReader values) {
        switch (property) {
            case DELIVERY_MODE -> frame.text(textOf(values.readOctet() == Message.PERSISTENT_DELIVERY_MODE));
            case PRIORITY -> frame.number(values.readOctet());
            case TIMESTAMP -> frame.number(values.readLong());
            default -> {
                int length = values.readOctet();
                int start = values.skip(length);
                // A queue's name becomes a destination that the client can send its reply to.
                if (property == Property.REPLY_TO && length > 0 && values.array()[start] != '/') {
                    frame.text(REPLY_QUEUE);
                }
                frame.text(new ByteReader(values.array(), start, start + length));
            }
        }
    }

    private static void writeTable(FrameWriter frame, Message message) {
        for (FieldTable.Entry entry : message.headers().entries()) {
            Header known = Header.named(entry.name());
            Property property = PropertyHeaders.propertyOf(known);
            boolean isTaken = OF_THE_BROKER.contains(known) || (property != null && message.has(property));
            if (!isTaken
                    && entry.name().length() > 0
                    && !WITHOUT_TEXT.contains(entry.value().type())) {
                frame.name(entry.name()).text(entry.value().asBytes()).endLine();
            }
        }
    }
}
