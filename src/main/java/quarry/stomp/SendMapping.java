package quarry.stomp;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import quarry.message.BigEndian;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;
import quarry.message.FieldType;
import quarry.message.Message;
import quarry.message.Property;
import quarry.message.ShortString;
import quarry.stomp.wire.Frame;
import quarry.stomp.wire.Header;

/** Turns one client's SEND frames into messages. */
final class SendMapping {
    private static final int MAX_PRIORITY = 255;

    private final ByteWriter head = new ByteWriter(0);
    private byte[] lastText = {};
    private @Nullable Destination last;

    /** Most clients send to one destination many times over. */
    Destination destinationOf(Frame frame) {
        if (last == null || !frame.is(Header.DESTINATION, lastText)) {
            last = Destination.of(frame);
            lastText = Objects.requireNonNull(frame.bytes(Header.DESTINATION));
        }
        return last;
    }

    /** The reply queue, if there is one, stands in for the {@code reply-to} header. */
    Message messageOf(Frame frame, Destination destination, @Nullable ShortString replyQueue, long nowMillis) {
        if (frame.has(Header.MESSAGE_ID)) {
            throw new Complaint("Invalid header", "'message-id' is not allowed on 'SEND'.");
        }
        int flags = flagsOf(frame);
        head.clear();
        head.writeShortString(destination.exchange())
                .writeShortString(destination.key())
                .writeShort(flags);
        while (flags != 0) {
            Property property = Property.firstOf(flags);
            flags ^= property.flag();
            Header header = PropertyHeaders.headerOf(property);
            if (header == null) {
                writeTable(frame);
            } else if (property == Property.REPLY_TO && replyQueue != null) {
                head.writeShortString(replyQueue);
            } else {
                writeProperty(frame, header);
            }
        }
        ByteReader body = frame.body();
        byte[] bytes = new ByteWriter(head.size() + body.remaining())
                .writeBytes(head.array(), 0, head.size())
                .writeBytes(body.array(), body.position(), body.remaining())
                .finish();
        return new Message(bytes, head.size(), nowMillis);
    }

    private static int flagsOf(Frame frame) {
        int flags = 0;
        for (int number = 0; number < frame.headerCount(); number++) {
            Header header = frame.header(number);
            Property property = PropertyHeaders.propertyOf(header);
            flags |= property != null ? property.flag() : isForTable(header) ? Property.HEADERS.flag() : 0;
        }
        return Options.flag(frame, Header.PERSISTENT, false) ? flags : flags & ~Property.DELIVERY_MODE.flag();
    }

    private static boolean isForTable(@Nullable Header header) {
        return header != Header.DESTINATION && PropertyHeaders.propertyOf(header) == null;
    }

    private void writeTable(Frame frame) {
        int start = head.reserve(Integer.BYTES);
        for (int number = 0; number < frame.headerCount(); number++) {
            if (isForTable(frame.header(number))) {
                ByteReader value = frame.value(number);
                head.writeShortString(frame.name(number))
                        .writeOctet(FieldType.LONGSTR.tag())
                        .writeInt(value.remaining())
                        .writeBytes(value.array(), value.position(), value.remaining());
            }
        }
        BigEndian.putInt(head.array(), start, head.size() - start - Integer.BYTES);
    }

    private void writeProperty(Frame frame, Header header) {
        switch (header) {
            case PERSISTENT -> head.writeOctet(Message.PERSISTENT_DELIVERY_MODE);
            case PRIORITY -> head.writeOctet((int) Options.number(frame, header, MAX_PRIORITY));
            case TIMESTAMP -> head.writeLong(Options.number(frame, header, Long.MAX_VALUE));
            default -> {
                ByteReader value = frame.value(header);
                if (value.remaining() > ShortString.MAX_BYTES) {
                    throw Complaint.invalid(header, "at most " + ShortString.MAX_BYTES + " bytes long");
                }
                head.writeShortString(new ShortString(value.array(), value.position(), value.remaining()));
            }
        }
    }
}
