package quarry.broker.member;

import java.util.ArrayList;
import java.util.List;
import quarry.broker.loop.Loop;
import quarry.cluster.ClusterException;
import quarry.cluster.Link;
import quarry.message.BigEndian;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;
import quarry.message.Message;

/**
 * What travels on a link to a tenure. A frame is its kind, a number and its fields. The frames of one turn go out as one
 * message, in which a fan-out's messages are written only once.
 */
final class LinkFrames {
    private static final int FULL_BYTES = 16 * 1024 * 1024;
    private static final int KEPT_BYTES = 1024 * 1024;
    private static final int SAME_MESSAGES = -1;

    /** To the tenure, the number is a queue's id. Links carry the ordinal. */
    enum Command {
        PUBLISH,
        SUBSCRIBE,
        UNSUBSCRIBE,
        SIGNAL,
        SETTLE,
        ASK
    }

    /** From the tenure, the number is that of a request or a consumer. */
    enum Reply {
        SAFE,
        CREDITED,
        ANSWERED,
        REFUSED,
        DELIVERIES,
        SLOTS_WANTED,
        SLOTS_UNUSED,
        QUEUE_DELETED
    }

    private final Loop loop;
    private final Link link;
    private final ByteWriter bytes = new ByteWriter();
    private final Runnable send = this::send;
    private List<Message> lastMessages = List.of();

    LinkFrames(Loop loop, Link link) {
        this.loop = loop;
        this.link = link;
    }

    @SuppressWarnings("EnumOrdinal")
    ByteWriter start(Enum<?> kind, long number) {
        if (bytes.size() >= FULL_BYTES) {
            send();
        }
        if (bytes.size() == 0) {
            loop.atTurnEnd(send);
        }
        return bytes.writeOctet(kind.ordinal()).writeLong(number);
    }

    void writeMessages(List<Message> messages) {
        if (messages.equals(lastMessages)) {
            bytes.writeInt(SAME_MESSAGES);
            return;
        }
        lastMessages = messages;
        bytes.writeInt(messages.size());
        for (int i = 0; i < messages.size(); i++) {
            messages.get(i).writeTo(bytes);
        }
    }

    private void send() {
        int size = bytes.size();
        if (size > 0) {
            link.send(bytes.array(), 0, size);
            bytes.clear();
            lastMessages = List.of();
        }
        if (size > KEPT_BYTES) {
            bytes.shrink();
        }
    }

    /** Reads one message of a link. */
    static final class Reader {
        final ByteReader fields;

        private List<Message> lastMessages = List.of();

        Reader(byte[] message) {
            fields = new ByteReader(message);
        }

        /** The number of the next frame, which is not read yet. */
        long peekNumber() {
            if (fields.remaining() <= Long.BYTES) {
                throw new ClusterException("a frame on a link is cut short");
            }
            return BigEndian.getLong(fields.array(), fields.position() + 1);
        }

        <E extends Enum<E>> E read(E[] constants) {
            return fields.readChoice(constants);
        }

        List<Message> readMessages() {
            int count = fields.readInt();
            if (count != SAME_MESSAGES) {
                if (count < 0 || count > fields.remaining()) {
                    throw new ClusterException("a frame on a link cannot hold " + count + " messages");
                }
                lastMessages = new ArrayList<>(count);
                for (int i = 0; i < count; i++) {
                    lastMessages.add(Message.readFrom(fields));
                }
            }
            return lastMessages;
        }
    }
}
