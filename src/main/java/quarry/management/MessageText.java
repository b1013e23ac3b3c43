package quarry.management;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Base64;
import java.util.Deque;
import org.jspecify.annotations.Nullable;
import quarry.management.Download.Piece;
import quarry.message.ByteWriter;
import quarry.message.Message;

/**
 * A list of messages as JSON, a piece at a time. Payloads are written in slices, because the text of one can be six
 * times its size. For one thread at a time.
 */
final class MessageText {
    /** A multiple of three, so that the slices' base64 can be joined. */
    private static final int SLICE_BYTES = 12 * 1024;

    /** How payloads are shown: as text where they are UTF-8 or always in base64, and up to how many bytes. */
    record Payloads(Encoding encoding, long maxBytes) {
        enum Encoding {
            AUTO,
            BASE64
        }

        static Payloads of(@Nullable String encoding, long maxBytes) {
            if (maxBytes < 0) {
                throw ApiException.badRequest("'truncate' must not be negative");
            }
            return switch (encoding == null ? "auto" : encoding) {
                case "auto" -> new Payloads(Encoding.AUTO, maxBytes);
                case "base64" -> new Payloads(Encoding.BASE64, maxBytes);
                default -> throw ApiException.badRequest("'encoding' must be auto or base64");
            };
        }
    }

    private record Entry(Message message, ObjectNode description) {}

    private final Payloads payloads;
    private final Deque<Entry> waiting = new ArrayDeque<>();
    private final ByteWriter text = new ByteWriter();
    private final CharBuffer discarded = CharBuffer.allocate(1024);
    private @Nullable ByteBuffer payload;
    private boolean isText;
    private String separator = "";
    private @Nullable String closing;
    private long waitingBytes;

    /** {@code opening} ends with the list's bracket. */
    MessageText(String opening, Payloads payloads) {
        this.payloads = payloads;
        write(opening);
    }

    /** The description is {@link MessageJson#describe}'s, with whatever the caller adds. */
    void add(Message message, ObjectNode description) {
        waiting.add(new Entry(message, description));
        waitingBytes += message.memoryBytes();
    }

    /** Says that no more messages come. The text starts with the list's bracket. */
    void close(String closingText) {
        closing = closingText;
    }

    /** Whether there is too little to fill the next piece. */
    boolean wantsMore() {
        return closing == null && payload == null && waitingBytes < Download.PIECE_BYTES;
    }

    /** Reads a whole payload to see whether it is text, so it is called off the event loops. */
    Piece nextPiece() {
        while (text.size() < Download.PIECE_BYTES && (payload != null || !waiting.isEmpty())) {
            writeSlice(payload != null ? payload : begin(waiting.remove()));
        }
        boolean isLast = false;
        if (closing != null && payload == null && waiting.isEmpty()) {
            write(closing);
            isLast = true;
        }
        byte[] bytes = Arrays.copyOf(text.array(), text.size());
        text.clear();
        return new Piece(bytes, isLast);
    }

    private ByteBuffer begin(Entry entry) {
        Message message = entry.message;
        waitingBytes -= message.memoryBytes();
        ByteBuffer shown = ByteBuffer.wrap(
                message.bytes(), message.bodyOffset(), (int) Math.min(message.bodySize(), payloads.maxBytes));
        isText = payloads.encoding == Payloads.Encoding.AUTO && isUtf8(shown.duplicate());
        byte[] object = Json.bytes(entry.description.put("payload_encoding", isText ? "string" : "base64"));
        write(separator);
        separator = ",";
        text.writeBytes(object, 0, object.length - 1);
        write(",\"payload\":\"");
        return shown;
    }

    private boolean isUtf8(ByteBuffer bytes) {
        CharsetDecoder decoder = UTF_8.newDecoder();
        CoderResult result;
        do {
            result = decoder.decode(bytes, discarded.clear(), true);
        } while (result.isOverflow());
        return !result.isError();
    }

    private void writeSlice(ByteBuffer rest) {
        byte[] slice = new byte[Math.min(SLICE_BYTES, rest.remaining())];
        rest.get(slice);
        // One character for each byte leaves UTF-8 as it is, wherever a slice ends.
        text.writeBytes(
                isText
                        ? new String(JsonStringEncoder.getInstance().quoteAsString(new String(slice, ISO_8859_1)))
                                .getBytes(ISO_8859_1)
                        : Base64.getEncoder().encode(slice));
        payload = rest.hasRemaining() ? rest : null;
        if (payload == null) {
            write("\"}");
        }
    }

    private void write(String part) {
        text.writeBytes(part.getBytes(UTF_8));
    }
}
