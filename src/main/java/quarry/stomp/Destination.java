package quarry.stomp;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import org.jspecify.annotations.Nullable;
import quarry.message.ByteWriter;
import quarry.message.ShortString;
import quarry.stomp.wire.Frame;
import quarry.stomp.wire.Header;

/** A {@code destination} header, as an exchange and a routing key. For a queue, they are the default exchange and its name. */
record Destination(Kind kind, ShortString exchange, ShortString key) {
    static final String TEMP_QUEUE = "/temp-queue/";

    private static final ShortString TOPICS = ShortString.of("amq.topic");

    enum Kind {
        /** A queue that is declared when it is first used. */
        QUEUE("/queue/"),
        EXISTING_QUEUE("/amq/queue/"),
        /** An existing queue, with its name as it is. */
        REPLY_QUEUE("/reply-queue/"),
        TOPIC("/topic/"),
        EXCHANGE("/exchange/");

        final String prefix;

        Kind(String prefix) {
            this.prefix = prefix;
        }
    }

    /** Throws a {@link Complaint} if the frame has none that can be used. */
    static Destination of(Frame frame) {
        String text = frame.text(Header.DESTINATION);
        if (text == null) {
            throw Complaint.missing("Missing destination", frame, Header.DESTINATION);
        }
        if (text.isEmpty() || text.startsWith(TEMP_QUEUE)) {
            throw invalid("'%s' is not a valid destination for '%s'".formatted(text, frame.command()));
        }
        for (Kind kind : Kind.values()) {
            if (text.startsWith(kind.prefix)) {
                return parse(kind, text.substring(kind.prefix.length()));
            }
        }
        if (text.indexOf('/') >= 0) {
            throw new Complaint(
                    "Unknown destination",
                    "'" + text + "' is not a valid destination.\nValid destination types are: /temp-queue, /exchange,"
                            + " /topic, /queue, /amq/queue, /reply-queue/.");
        }
        return parse(Kind.QUEUE, text);
    }

    private static Destination parse(Kind kind, String rest) {
        if (kind == Kind.REPLY_QUEUE) {
            return new Destination(kind, ShortString.EMPTY, ShortString.of(rest));
        }
        int slash = kind == Kind.EXCHANGE ? rest.indexOf('/') : -1;
        if (rest.isEmpty() || slash == 0 || rest.indexOf('/', slash + 1) >= 0) {
            throw invalid("'%s%s' is not a valid destination".formatted(kind.prefix, rest));
        }
        if (kind != Kind.EXCHANGE) {
            return new Destination(kind, kind == Kind.TOPIC ? TOPICS : ShortString.EMPTY, unescape(rest));
        }
        return slash < 0
                ? new Destination(kind, unescape(rest), ShortString.EMPTY)
                : new Destination(kind, unescape(rest.substring(0, slash)), unescape(rest.substring(slash + 1)));
    }

    /** RabbitMQ knows only this one escape here, though it writes more. */
    private static ShortString unescape(String name) {
        return ShortString.of(name.replace("%2F", "/"));
    }

    private static Complaint invalid(String detail) {
        return new Complaint("Invalid destination", detail);
    }

    /** The frame's {@code reply-to}, if that is a temporary queue. */
    static @Nullable String tempQueueIn(Frame frame) {
        String replyTo = frame.text(Header.REPLY_TO);
        return replyTo != null && replyTo.startsWith(TEMP_QUEUE) ? replyTo : null;
    }

    /** The header of a message that was published to this address. */
    static byte[] format(ShortString exchange, ShortString key) {
        ByteWriter text = new ByteWriter();
        if (exchange.length() == 0 || exchange.equals(TOPICS)) {
            return escape(text, exchange.length() == 0 ? Kind.QUEUE.prefix : Kind.TOPIC.prefix, key)
                    .finish();
        }
        return escape(escape(text, Kind.EXCHANGE.prefix, exchange), key.length() == 0 ? "" : "/", key)
                .finish();
    }

    private static ByteWriter escape(ByteWriter text, String prefix, ShortString name) {
        text.writeBytes(prefix.getBytes(UTF_8));
        for (int i = 0; i < name.length(); i++) {
            byte next = name.byteAt(i);
            if (next == '/' || next == '%' || next < ' ') {
                text.writeOctet('%')
                        .writeBytes(
                                HexFormat.of().withUpperCase().toHexDigits(next).getBytes(US_ASCII));
            } else {
                text.writeOctet(next);
            }
        }
        return text;
    }
}
