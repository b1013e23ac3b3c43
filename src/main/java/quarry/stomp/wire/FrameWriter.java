package quarry.stomp.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import quarry.message.ByteReader;
import quarry.message.ByteWriter;
import quarry.message.ShortString;

/** Writes frames, part by part. No text that it is given can end a header or a frame. */
public final class FrameWriter {
    /** Stands for a NUL, for which STOMP has no escape. */
    private static final byte[] REPLACEMENT = "\uFFFD".getBytes(UTF_8);

    private final ByteWriter out;
    private final Version version;
    private boolean escapes;

    public FrameWriter(ByteWriter out, Version version) {
        this.out = out;
        this.version = version;
    }

    public FrameWriter start(Command command) {
        escapes = version != Version.V1_0 && command != Command.CONNECT && command != Command.CONNECTED;
        out.writeBytes(Command.ALL.wordFor(command));
        return endLine();
    }

    public FrameWriter header(Header header, String value) {
        return header(header, value.getBytes(UTF_8));
    }

    public FrameWriter header(Header header, byte[] value) {
        return name(header).text(value).endLine();
    }

    public FrameWriter header(Header header, long value) {
        return name(header).number(value).endLine();
    }

    public FrameWriter name(Header header) {
        out.writeBytes(Header.ALL.wordFor(header));
        out.writeOctet(':');
        return this;
    }

    public FrameWriter name(ShortString name) {
        for (int i = 0; i < name.length(); i++) {
            if (name.byteAt(i) == ':') {
                escape('c');
            } else {
                writeEscaped(name.byteAt(i));
            }
        }
        out.writeOctet(':');
        return this;
    }

    public FrameWriter text(byte[] text) {
        return text(new ByteReader(text));
    }

    public FrameWriter text(ByteReader text) {
        byte[] bytes = text.array();
        int to = text.position() + text.remaining();
        int from = text.position();
        for (int at = from; at < to; at++) {
            if (isSpecial(bytes[at])) {
                out.writeBytes(bytes, from, at - from);
                writeEscaped(bytes[at]);
                from = at + 1;
            }
        }
        out.writeBytes(bytes, from, to - from);
        return this;
    }

    /** For the broker's own text, which has nothing to escape. */
    public FrameWriter plain(byte[] text) {
        out.writeBytes(text);
        return this;
    }

    public FrameWriter number(long value) {
        Digits.write(out, value);
        return this;
    }

    public FrameWriter endLine() {
        out.writeOctet('\n');
        return this;
    }

    /** Ends the headers. The caller writes so many bytes, and then calls {@link #end}. */
    public FrameWriter startBody(int length) {
        return header(Header.CONTENT_LENGTH, length).endLine();
    }

    public void endWithoutBody() {
        endLine().end();
    }

    /** As RabbitMQ does, it adds a line feed for whoever reads along in a terminal. */
    public void end() {
        out.writeShort('\n');
    }

    private static boolean isSpecial(byte next) {
        return next == ':' || next == '\\' || (next >= 0 && next <= '\r');
    }

    /** Where there are no escapes, a line break still gets one. It then arrives as two characters. */
    private void writeEscaped(byte next) {
        if (next == '\n' || next == '\r') {
            escape(next == '\n' ? 'n' : 'r');
        } else if (escapes && (next == ':' || next == '\\')) {
            escape(next == ':' ? 'c' : '\\');
        } else if (next == 0) {
            out.writeBytes(REPLACEMENT);
        } else {
            out.writeOctet(next);
        }
    }

    private void escape(char letter) {
        out.writeOctet('\\').writeOctet(letter);
    }
}
