package quarry.message;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An AMQP field table, viewed in its encoding: nothing is decoded until it is asked for. */
public final class FieldTable {
    /** Tables are checked recursively, so a deeper one is refused before it can exhaust the stack. */
    public static final int MAX_DEPTH = 32;

    public static final FieldTable EMPTY = new FieldTable(new byte[0], 0, 0);

    public record Entry(ShortString name, FieldValue value) {}

    private final byte[] bytes;
    private final int from;
    private final int to;

    /** Views entries that are known to be well formed. */
    FieldTable(byte[] bytes, int from, int to) {
        this.bytes = bytes;
        this.from = from;
        this.to = to;
    }

    /** Checks and views a table's entries, which come without the length that precedes them on the wire. */
    public static FieldTable parse(byte[] entries) {
        checkEntries(new ByteReader(entries), 1);
        return entries.length == 0 ? EMPTY : new FieldTable(entries, 0, entries.length);
    }

    public static FieldTable of(List<Entry> entries) {
        ByteWriter writer = new ByteWriter();
        entries.forEach(entry -> entry.value.writeTo(writer.writeShortString(entry.name)));
        return new FieldTable(writer.array(), 0, writer.size());
    }

    static void checkEntries(ByteReader entries, int depth) {
        while (entries.remaining() > 0) {
            entries.skip(entries.readOctet());
            checkValue(entries, depth);
        }
    }

    private static void checkValue(ByteReader reader, int depth) {
        FieldType type = FieldType.of(reader.readOctet());
        if (type != FieldType.TABLE && type != FieldType.ARRAY) {
            type.skip(reader);
            return;
        }
        if (depth == MAX_DEPTH) {
            throw new BrokerException(ReplyCode.FRAME_ERROR, "a table is nested deeper than " + MAX_DEPTH + " levels");
        }
        ByteReader content = reader.readSized();
        if (type == FieldType.TABLE) {
            checkEntries(content, depth + 1);
        }
        while (content.remaining() > 0) {
            checkValue(content, depth + 1);
        }
    }

    public int sizeBytes() {
        return to - from;
    }

    public boolean isEmpty() {
        return from == to;
    }

    public @Nullable FieldValue get(String name) {
        return isEmpty() ? null : get(ShortString.of(name));
    }

    public @Nullable FieldValue get(ShortString name) {
        ByteReader reader = new ByteReader(bytes, from, to);
        while (reader.remaining() > 0) {
            int length = reader.readOctet();
            int start = reader.skip(length);
            if (length == name.length() && name.equals(new ShortString(bytes, start, length))) {
                return FieldValue.read(reader);
            }
            FieldType.of(reader.readOctet()).skip(reader);
        }
        return null;
    }

    /** A new list of the entries, in their order on the wire. */
    public List<Entry> entries() {
        List<Entry> entries = new ArrayList<>();
        ByteReader reader = new ByteReader(bytes, from, to);
        while (reader.remaining() > 0) {
            int length = reader.readOctet();
            entries.add(new Entry(new ShortString(bytes, reader.skip(length), length), FieldValue.read(reader)));
        }
        return entries;
    }

    public FieldTable with(String name, FieldValue value) {
        return withAll(List.of(new Entry(ShortString.of(name), value)));
    }

    /** This table with some entries added at its end, in place of any that have their names. */
    public FieldTable withAll(List<Entry> added) {
        List<Entry> entries = entries();
        for (Entry replacement : added) {
            entries.removeIf(entry -> entry.name.equals(replacement.name));
        }
        entries.addAll(added);
        return of(entries);
    }

    public FieldTable without(ShortString name) {
        List<Entry> entries = entries();
        return entries.removeIf(entry -> entry.name.equals(name)) ? of(entries) : this;
    }

    /** The same entries ordered by name, so that tables which differ only in order become equal. */
    public FieldTable sorted() {
        if (isEmpty()) {
            return EMPTY;
        }
        List<Entry> entries = entries();
        entries.sort(Comparator.comparing(Entry::name));
        return of(entries);
    }

    void writeTo(ByteWriter writer) {
        writer.writeInt(to - from).writeBytes(bytes, from, to - from);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FieldTable that && Arrays.equals(bytes, from, to, that.bytes, that.from, that.to);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(Arrays.copyOfRange(bytes, from, to));
    }

    @Override
    public String toString() {
        return entries().stream()
                .map(entry -> entry.name + "=" + entry.value)
                .collect(Collectors.joining(", ", "{", "}"));
    }
}
