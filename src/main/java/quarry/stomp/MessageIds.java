package quarry.stomp;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;
import quarry.message.ByteReader;
import quarry.message.ShortString;
import quarry.stomp.wire.Digits;
import quarry.stomp.wire.Frame;
import quarry.stomp.wire.FrameWriter;
import quarry.stomp.wire.Header;

/** What names a delivery to one client: {@code consumer tag@@session@@delivery tag}, as on RabbitMQ. */
final class MessageIds {
    /** The consumer tag is a view of the frame. */
    record Parts(ShortString consumerTag, long deliveryTag) {}

    private final byte[] middle;

    MessageIds(String sessionId) {
        middle = ("@@" + sessionId + "@@").getBytes(US_ASCII);
    }

    void write(FrameWriter frame, Header header, byte[] consumerTag, long deliveryTag) {
        frame.name(header).text(consumerTag).plain(middle).number(deliveryTag).endLine();
    }

    /** An id from an earlier connection is refused: its delivery tag now stands for another message. */
    Parts read(Frame frame, Header header) {
        if (!frame.has(header)) {
            throw Complaint.missing("Missing header", frame, header);
        }
        ByteReader id = frame.value(header);
        byte[] bytes = id.array();
        int end = id.position() + id.remaining();
        int digits = end;
        while (digits > id.position() && bytes[digits - 1] != '@') {
            digits--;
        }
        int tagEnd = digits - middle.length;
        long deliveryTag = Digits.parse(new ByteReader(bytes, digits, end));
        if (deliveryTag < 0
                || tagEnd < id.position()
                || !Arrays.equals(bytes, tagEnd, digits, middle, 0, middle.length)) {
            throw Complaint.invalid(header, "that of a message which this connection was sent");
        }
        return new Parts(new ShortString(bytes, id.position(), tagEnd - id.position()), deliveryTag);
    }
}
