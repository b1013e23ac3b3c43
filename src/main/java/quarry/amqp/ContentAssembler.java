package quarry.amqp;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import quarry.amqp.wire.Frame;
import quarry.message.BigEndian;
import quarry.message.BrokerException;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;
import quarry.message.Message;
import quarry.message.ReplyCode;

/** Puts a channel's {@code basic.publish}, header and body frames together, straight into the message's own array. */
final class ContentAssembler {
    /** A larger message's array grows as its body arrives, so announcing one costs the broker next to nothing. */
    private static final int MAX_ADVANCE_BYTES = 64 * 1024;

    private static final int GROWTH_FACTOR = 16;
    private static final int SIZE_OFFSET = 4;
    private static final byte[] NONE = {};

    private enum Expecting {
        METHOD,
        HEADER,
        BODY
    }

    private final Connection connection;
    private final ByteWriter address = new ByteWriter(0);
    private Expecting expecting = Expecting.METHOD;
    private byte[] bytes = NONE;
    private int size;
    private int bodyOffset;
    private int finalSize;
    private int chargedBytes;

    ContentAssembler(Connection connection) {
        this.connection = connection;
    }

    static BrokerException methodExpected() {
        return unexpected("expected method frame, got non method frame instead");
    }

    /** Looks into a header frame without reading it. */
    static long announcedSize(ByteReader header) {
        return header.remaining() < SIZE_OFFSET + Long.BYTES
                ? 0
                : BigEndian.getLong(header.array(), header.position() + SIZE_OFFSET);
    }

    boolean isUnderWay() {
        return expecting != Expecting.METHOD;
    }

    /** Reads the exchange and the routing key. */
    void start(ByteReader arguments) {
        int from = arguments.position();
        arguments.skip(arguments.readOctet());
        arguments.skip(arguments.readOctet());
        address.clear();
        address.writeBytes(arguments.array(), from, arguments.position() - from);
        expecting = Expecting.HEADER;
    }

    /** Returns the message if this frame completes it. */
    @Nullable
    Message add(int type, ByteReader payload, long nowMillis) {
        if (expecting == Expecting.HEADER && type == Frame.HEADER) {
            addHeader(payload);
        } else if (expecting == Expecting.BODY && type == Frame.BODY && payload.remaining() <= finalSize - size) {
            append(payload);
        } else {
            throw outOfOrder();
        }
        if (size < finalSize) {
            return null;
        }
        byte[] complete = bytes;
        discard();
        return new Message(complete, bodyOffset, nowMillis);
    }

    private void addHeader(ByteReader payload) {
        int classId = payload.readShort();
        if (payload.readShort() != 0) {
            throw outOfOrder();
        }
        if (classId != Frame.BASIC_CLASS) {
            throw unexpected("expected content header for class 60, got one for class " + classId + " instead");
        }
        long bodySize = payload.readLong();
        if (Long.compareUnsigned(bodySize, Message.MAX_BODY_BYTES) > 0) {
            throw BrokerException.preconditionFailed("message size %s is larger than configured max size %d"
                    .formatted(Long.toUnsignedString(bodySize), Message.MAX_BODY_BYTES));
        }
        bodyOffset = address.size() + payload.remaining();
        finalSize = bodyOffset + (int) bodySize;
        allocate(address.array(), bodySize <= MAX_ADVANCE_BYTES ? finalSize : bodyOffset);
        size = address.size();
        append(payload);
        expecting = Expecting.BODY;
    }

    private void append(ByteReader payload) {
        int length = payload.remaining();
        if (size + length > bytes.length) {
            allocate(bytes, Math.min((size + length) * GROWTH_FACTOR, finalSize));
        }
        System.arraycopy(payload.array(), payload.position(), bytes, size, length);
        size += length;
    }

    private void allocate(byte[] beginning, int capacity) {
        int moreBytes = capacity - chargedBytes;
        chargedBytes = capacity;
        connection.assemble(moreBytes);
        bytes = Arrays.copyOf(beginning, capacity);
    }

    void discard() {
        expecting = Expecting.METHOD;
        bytes = NONE;
        connection.assemble(-chargedBytes);
        chargedBytes = 0;
    }

    /** The error for a frame that is not the next one of a message. */
    BrokerException outOfOrder() {
        return switch (expecting) {
            case METHOD -> methodExpected();
            case HEADER -> unexpected("expected content header for class 60, got non content header frame instead");
            case BODY -> unexpected("expected content body, got non content body frame instead");
        };
    }

    private static BrokerException unexpected(String reason) {
        return new BrokerException(ReplyCode.UNEXPECTED_FRAME, reason);
    }
}
