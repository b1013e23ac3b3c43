package quarry.message;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A published message: one array that is stored and delivered as it is, and shared by every queue that it reaches.
 *
 * <pre>
 * exchange (short string) | routing key (short string) | property flags (16 bits) | property values | body
 * </pre>
 *
 * The first two parts together are its <em>address</em>, which {@code basic.publish}, {@code basic.deliver} and their
 * relatives all carry in this very form.
 */
public final class Message {
    /** RabbitMQ's default limit. A larger message is refused at its header, before its body is read. */
    public static final int MAX_BODY_BYTES = 16 * 1024 * 1024;

    /** From this size, a body is copied only as a socket takes it, so that its consumers share it. */
    public static final int LARGE_BODY_BYTES = 512 * 1024;

    public static final int PERSISTENT_DELIVERY_MODE = 2;

    /** What a message costs the heap beyond its bytes: this object, the array's header and a reference to it. */
    private static final int OVERHEAD_BYTES = 56;

    // The bits of the marks. They are stored, so they never change.
    private static final int DEAD_LETTERED = 1;
    private static final int MOVED = 2;
    private static final int REPEATED = 4;

    private final byte[] bytes;
    private final long receivedAtMillis;
    private final int bodyOffset;
    private final short propertiesOffset;
    private final byte priority;
    private final boolean persistent;
    private final byte marks;

    /** Takes over {@code bytes}, and checks that the properties end where the body begins. */
    public Message(byte[] bytes, int bodyOffset, long receivedAtMillis) {
        this(bytes, bodyOffset, receivedAtMillis, 0);
    }

    private Message(byte[] bytes, int bodyOffset, long receivedAtMillis, int marks) {
        ByteReader reader = new ByteReader(bytes, 0, bodyOffset);
        reader.skip(reader.readOctet());
        reader.skip(reader.readOctet());
        this.bytes = bytes;
        this.receivedAtMillis = receivedAtMillis;
        this.bodyOffset = bodyOffset;
        this.marks = (byte) marks;
        this.propertiesOffset = (short) reader.position();

        int deliveryMode = 0;
        int level = 0;
        int flags = reader.readShort() & Property.ALL_FLAGS;
        while (flags != 0) {
            Property property = Property.firstOf(flags);
            flags ^= property.flag();
            switch (property) {
                case HEADERS -> FieldTable.checkEntries(reader.readSized(), 1);
                case DELIVERY_MODE -> deliveryMode = reader.readOctet();
                case PRIORITY -> level = reader.readOctet();
                default -> property.skip(reader);
            }
        }
        reader.expectEnd();
        this.persistent = deliveryMode == PERSISTENT_DELIVERY_MODE;
        this.priority = (byte) level;
    }

    /** A message without properties. */
    public static Message of(ShortString exchange, ShortString routingKey, byte[] body, long receivedAtMillis) {
        ByteWriter bytes = new ByteWriter()
                .writeShortString(exchange)
                .writeShortString(routingKey)
                .writeShort(0);
        int bodyOffset = bytes.size();
        return new Message(bytes.writeBytes(body).finish(), bodyOffset, receivedAtMillis);
    }

    /** Reads what {@link #writeTo} wrote. */
    public static Message readFrom(ByteReader reader) {
        long receivedAtMillis = reader.readLong();
        int marks = reader.readOctet();
        int bodyOffset = reader.readInt();
        byte[] bytes = reader.readLongString();
        if (bodyOffset > bytes.length) {
            throw new BrokerException(ReplyCode.FRAME_ERROR, "a message's body starts beyond its end");
        }
        return new Message(bytes, bodyOffset, receivedAtMillis, marks);
    }

    public void writeTo(ByteWriter writer) {
        writer.writeLong(receivedAtMillis)
                .writeOctet(marks)
                .writeInt(bodyOffset)
                .writeLongString(bytes);
    }

    /** How many bytes {@link #writeTo} writes. */
    public int storedBytes() {
        return Long.BYTES + 1 + 2 * Integer.BYTES + bytes.length;
    }

    public int memoryBytes() {
        return OVERHEAD_BYTES + bytes.length;
    }

    /** The array described above. It must not be changed. */
    public byte[] bytes() {
        return bytes;
    }

    public int propertiesOffset() {
        return propertiesOffset;
    }

    public int bodyOffset() {
        return bodyOffset;
    }

    public int bodySize() {
        return bytes.length - bodyOffset;
    }

    public byte[] body() {
        return Arrays.copyOfRange(bytes, bodyOffset, bytes.length);
    }

    public long receivedAtMillis() {
        return receivedAtMillis;
    }

    public boolean isPersistent() {
        return persistent;
    }

    public int priority() {
        return priority & 0xFF;
    }

    public ShortString exchange() {
        return ShortString.at(bytes, 0);
    }

    public ShortString routingKey() {
        return ShortString.at(bytes, 1 + (bytes[0] & 0xFF));
    }

    public boolean hasAddressOf(Message other) {
        return Arrays.equals(bytes, 0, propertiesOffset, other.bytes, 0, other.propertiesOffset);
    }

    public boolean has(Property property) {
        return (flags() & property.flag()) != 0;
    }

    /** The value of a property that is a short string, or null if it is absent. */
    public @Nullable ShortString text(Property property) {
        return has(property) ? ShortString.at(bytes, seek(property).position()) : null;
    }

    /** A property's value as it is on the wire; empty if it is absent. */
    public byte[] encoded(Property property) {
        ByteReader reader = seek(property);
        int start = reader.position();
        if (has(property)) {
            property.skip(reader);
        }
        return Arrays.copyOfRange(bytes, start, reader.position());
    }

    /** The {@code expiration} property in milliseconds, or {@link Long#MAX_VALUE} without one. */
    public long timeToLiveMillis() {
        ShortString expiration = text(Property.EXPIRATION);
        return expiration == null ? Long.MAX_VALUE : TimeToLive.parse(expiration);
    }

    /** Throws a {@code BrokerException} if there is an {@code expiration} that is no time to live. */
    public void checkExpiration() {
        timeToLiveMillis();
    }

    public FieldTable headers() {
        if (!has(Property.HEADERS)) {
            return FieldTable.EMPTY;
        }
        ByteReader entries = seek(Property.HEADERS).readSized();
        return new FieldTable(bytes, entries.position(), entries.position() + entries.remaining());
    }

    /** The same message as if it had arrived at another time, from which its time to live then counts. */
    public Message receivedAt(long epochMillis) {
        return new Message(bytes, bodyOffset, epochMillis, marks);
    }

    /** Whether the broker wrote the {@code x-death} header. What a publisher puts there is not believed. */
    public boolean isDeadLettered() {
        return (marks & DEAD_LETTERED) != 0;
    }

    public Message deadLetteredAt(long epochMillis) {
        return new Message(bytes, bodyOffset, epochMillis, DEAD_LETTERED);
    }

    /** Whether an operator moved it from another queue. It is then no duplicate, and must push no other message out. */
    public boolean isMoved() {
        return (marks & MOVED) != 0;
    }

    public Message moved() {
        return new Message(bytes, bodyOffset, receivedAtMillis, marks | MOVED);
    }

    /** Whether its queue may have got it before. What it then passes on may be a second copy too. */
    public boolean isRepeated() {
        return (marks & REPEATED) != 0;
    }

    public Message repeated() {
        return new Message(bytes, bodyOffset, receivedAtMillis, marks | REPEATED);
    }

    /** The same message with no more than the beginning of its body. */
    public Message withBodyCutTo(int maxBytes) {
        return bodySize() <= maxBytes
                ? this
                : new Message(Arrays.copyOf(bytes, bodyOffset + maxBytes), bodyOffset, receivedAtMillis, marks);
    }

    public Message withAddress(ShortString exchange, ShortString routingKey) {
        byte[] address = new ByteWriter()
                .writeShortString(exchange)
                .writeShortString(routingKey)
                .finish();
        return splice(0, propertiesOffset, address, flags());
    }

    public Message withHeaders(FieldTable headers) {
        return with(Property.HEADERS, new ByteWriter().writeTable(headers).finish());
    }

    public Message withText(Property property, ShortString text) {
        return with(property, new ByteWriter().writeShortString(text).finish());
    }

    public Message without(Property property) {
        return has(property) ? with(property, new byte[0]) : this;
    }

    private Message with(Property property, byte[] encoded) {
        int start = seek(property).position();
        int flags = encoded.length == 0 ? flags() & ~property.flag() : flags() | property.flag();
        return splice(start, start + encoded(property).length, encoded, flags);
    }

    private Message splice(int from, int to, byte[] replacement, int flags) {
        int growth = replacement.length - (to - from);
        byte[] changed = new ByteWriter(bytes.length + growth)
                .writeBytes(bytes, 0, from)
                .writeBytes(replacement)
                .writeBytes(bytes, to, bytes.length - to)
                .finish();
        BigEndian.putShort(changed, from < propertiesOffset ? propertiesOffset + growth : propertiesOffset, flags);
        return new Message(changed, bodyOffset + growth, receivedAtMillis, marks);
    }

    private int flags() {
        return BigEndian.getUnsignedShort(bytes, propertiesOffset) & Property.ALL_FLAGS;
    }

    /** A reader at the place where the property's value is, or would be. */
    private ByteReader seek(Property wanted) {
        ByteReader reader = new ByteReader(bytes, propertiesOffset + Short.BYTES, bodyOffset);
        int earlier = flags() & -(wanted.flag() << 1);
        while (earlier != 0) {
            Property property = Property.firstOf(earlier);
            earlier ^= property.flag();
            property.skip(reader);
        }
        return reader;
    }
}
