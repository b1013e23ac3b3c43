package quarry.stomp.wire;

import org.jspecify.annotations.Nullable;
import quarry.message.BrokerException;
import quarry.message.ReadBuffer;
import quarry.message.ReplyCode;
import quarry.message.ShortString;

/** Cuts the bytes of a socket into frames. However they arrive, each is looked at a bounded number of times. */
public final class FrameDecoder extends ReadBuffer {
    /** The command and the headers together. As AMQP properties, they still fit a frame of the default size. */
    public static final int MAX_HEAD_BYTES = 64 * 1024;

    /** Each name is compared with the earlier ones. */
    public static final int MAX_HEADERS = 256;

    private static final int MAX_COMMAND_BYTES = "UNSUBSCRIBE\r".length();

    private enum Expecting {
        COMMAND,
        HEADER,
        BODY,
        NOTHING
    }

    private final Frame frame = new Frame();
    private Version version = Version.V1_2;
    private int maxBodyBytes;
    private Expecting expecting = Expecting.COMMAND;
    private int headerLines;

    // Counted from the frame's start, which is the buffer's position.
    private int lineStart;
    private int searched;

    public FrameDecoder(int maxBodyBytes) {
        this.maxBodyBytes = maxBodyBytes;
    }

    /** For the frames after the current one. */
    public void agreeOn(Version agreed, int agreedBodyBytes) {
        version = agreed;
        maxBodyBytes = agreedBodyBytes;
    }

    /**
     * The next frame, if all of it has arrived: the same one until it is {@link #consume}d, and valid until another method
     * is called. After a {@code BrokerException} the stream cannot be read on.
     */
    public @Nullable Frame peek() {
        if (expecting == Expecting.COMMAND && searched == 0) {
            skipHeartbeats();
        }
        frame.liesAt(buffer, position);
        while (expecting != Expecting.NOTHING) {
            if (!(expecting == Expecting.BODY ? readBody() : readLine())) {
                return null;
            }
        }
        return frame;
    }

    public void consume() {
        restartAt(position + frame.bodyEnd + 1);
    }

    public void discard() {
        restartAt(end);
    }

    private void restartAt(int next) {
        position = next;
        expecting = Expecting.COMMAND;
        lineStart = 0;
        searched = 0;
        headerLines = 0;
        frame.clear();
    }

    @Override
    public void shrink() {
        super.shrink();
        frame.liesAt(buffer, position);
    }

    /** Some clients also end a frame with more than one NUL. */
    private void skipHeartbeats() {
        while (position < end && (buffer[position] == '\n' || buffer[position] == '\r' || buffer[position] == 0)) {
            position++;
        }
    }

    private boolean readLine() {
        int limit = Math.min(end, position + MAX_HEAD_BYTES);
        int at = position + searched;
        while (at < limit && buffer[at] != '\n' && buffer[at] != 0) {
            at++;
        }
        searched = at - position;
        if (expecting == Expecting.COMMAND && searched > MAX_COMMAND_BYTES) {
            throw unknownCommand(position + MAX_COMMAND_BYTES);
        }
        if (searched == MAX_HEAD_BYTES) {
            throw malformed("the headers are longer than " + MAX_HEAD_BYTES + " bytes");
        }
        if (at == end) {
            return false;
        }
        if (buffer[at] == 0) {
            throw malformed("a frame ends before the empty line that follows its headers");
        }
        int from = position + lineStart;
        lineStart = ++searched;
        takeLine(from, at > from && buffer[at - 1] == '\r' ? at - 1 : at);
        return true;
    }

    private void takeLine(int from, int to) {
        if (expecting == Expecting.COMMAND) {
            Command command = Command.ALL.find(new ShortString(buffer, from, to - from));
            if (command == null) {
                throw unknownCommand(to);
            }
            frame.command = command;
            expecting = Expecting.HEADER;
        } else if (to > from) {
            takeHeader(from, to);
        } else {
            frame.bodyStart = lineStart;
            expecting = Expecting.BODY;
        }
    }

    private void takeHeader(int from, int to) {
        if (++headerLines > MAX_HEADERS) {
            throw malformed("a frame has more than " + MAX_HEADERS + " headers");
        }
        int colon = indexOf(':', from, to);
        if (colon == to) {
            throw malformed("a header has no colon");
        }
        int value = colon + 1;
        while (version == Version.V1_0 && value < to && buffer[value] == ' ') {
            value++;
        }
        int nameEnd = unescape(from, colon);
        if (nameEnd - from > ShortString.MAX_BYTES) {
            throw malformed("a header's name is longer than " + ShortString.MAX_BYTES + " bytes");
        }
        frame.add(from - position, nameEnd - position, value - position, unescape(value, to) - position);
    }

    /** Works in place, and returns the new end. */
    private int unescape(int from, int to) {
        if (version == Version.V1_0 || frame.command == Command.CONNECT || frame.command == Command.CONNECTED) {
            return to;
        }
        int written = indexOf('\\', from, to);
        for (int read = written; read < to; ) {
            byte next = buffer[read++];
            int meant = next == '\\' && read < to ? meaningOf(buffer[read]) : -1;
            if (meant >= 0) {
                read++;
            } else if (next == '\\' && frame.command != Command.STOMP) {
                // Clients disagree on whether a STOMP frame is escaped, so a password may well have a lone backslash.
                throw malformed("a header has a backslash that starts none of the escapes \\\\, \\c, \\n and \\r");
            }
            buffer[written++] = meant >= 0 ? (byte) meant : next;
        }
        return written;
    }

    private static int meaningOf(byte escape) {
        return switch (escape) {
            case '\\' -> '\\';
            case 'c' -> ':';
            case 'n' -> '\n';
            case 'r' -> '\r';
            default -> -1;
        };
    }

    private boolean readBody() {
        long length;
        if (frame.has(Header.CONTENT_LENGTH)) {
            length = frame.number(Header.CONTENT_LENGTH);
        } else {
            searched = indexOf('\0', position + searched, end) - position;
            length = (long) searched - frame.bodyStart;
        }
        if (length < 0) {
            throw malformed("the content-length is not a number");
        }
        if (length > maxBodyBytes) {
            throw malformed("a body is longer than " + maxBodyBytes + " bytes");
        }
        frame.bodyEnd = frame.bodyStart + (int) length;
        if (frame.bodyEnd >= bufferedBytes()) {
            return false;
        }
        if (buffer[position + frame.bodyEnd] != 0) {
            throw malformed("a body is longer than its content-length");
        }
        expecting = Expecting.NOTHING;
        return true;
    }

    /** Returns {@code to} if it is not there. */
    private int indexOf(char wanted, int from, int to) {
        int at = from;
        while (at < to && buffer[at] != wanted) {
            at++;
        }
        return at;
    }

    private BrokerException unknownCommand(int to) {
        return malformed("unknown command '" + new ShortString(buffer, position, to - position) + "'");
    }

    private static BrokerException malformed(String cause) {
        return new BrokerException(ReplyCode.FRAME_ERROR, cause);
    }
}
