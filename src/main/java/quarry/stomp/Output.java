package quarry.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;
import quarry.protocol.Conversation;
import quarry.protocol.Transport;
import quarry.stomp.wire.Command;
import quarry.stomp.wire.FrameWriter;
import quarry.stomp.wire.Header;
import quarry.stomp.wire.Version;

/** The frames that go to one client. */
final class Output {
    final Version version;

    private final Conversation connection;
    private final Transport transport;
    private final FrameWriter frames;

    Output(Conversation connection, Transport transport, Version version) {
        this.connection = connection;
        this.transport = transport;
        this.version = version;
        this.frames = new FrameWriter(transport.output(), version);
    }

    /** The caller adds headers, and ends the frame with one of the {@code finish} methods. */
    FrameWriter start(Command command) {
        transport.output();
        return frames.start(command);
    }

    void finish() {
        frames.endWithoutBody();
        transport.endMessage();
    }

    /** The bytes must never change. */
    void finish(byte[] body, int offset, int length) {
        frames.startBody(length);
        transport.writeBody(body, offset, length);
        frames.end();
        transport.endMessage();
    }

    void receipt(byte[] id) {
        connection.answering(id.length);
        start(Command.RECEIPT).header(Header.RECEIPT_ID, id);
        finish();
    }

    /** One more header may say what the error is about. */
    void error(Complaint complaint, Header about, byte @Nullable [] subject) {
        // Not every client goes by the length, and the text may quote what it sent.
        byte[] body = complaint.detail.replace('\0', '\uFFFD').getBytes(UTF_8);
        connection.answering(body.length + (subject == null ? 0 : subject.length));
        start(Command.ERROR)
                .header(Header.MESSAGE, complaint.title)
                .header(Header.CONTENT_TYPE, "text/plain")
                .header(Header.VERSION, Login.VERSIONS);
        if (subject != null) {
            frames.header(about, subject);
        }
        finish(body, 0, body.length);
    }
}
