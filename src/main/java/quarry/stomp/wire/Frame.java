package quarry.stomp.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import quarry.message.ByteReader;
import quarry.message.ShortString;

/**
 * A frame, viewed where it lies in its decoder. Its headers are unescaped and numbered from 0, and of those that share a
 * name only the first is there.
 */
@SuppressWarnings("EnumOrdinal") // An EnumMap would box a number for each header.
public final class Frame {
    // Where a header's name and value lie, counted from the frame's start.
    private static final int NAME = 0;
    private static final int NAME_END = 1;
    private static final int VALUE = 2;
    private static final int VALUE_END = 3;
    private static final int BOUNDS_PER_HEADER = 4;

    Command command = Command.CONNECT;
    int bodyStart;
    int bodyEnd;

    /** For each known header its number plus one, and 0 if it is absent. */
    private final short[] numbers = new short[Header.values().length];

    private @Nullable Header[] known = {};
    private int[] bounds = {};
    private int count;
    private byte[] bytes = {};
    private int start;

    Frame() {}

    void liesAt(byte[] array, int offset) {
        bytes = array;
        start = offset;
    }

    void clear() {
        Arrays.fill(numbers, (short) 0);
        count = 0;
    }

    /** The bounds are counted from the frame's start. */
    void add(int name, int nameEnd, int value, int valueEnd) {
        ShortString word = new ShortString(bytes, start + name, nameEnd - name);
        Header header = Header.named(word);
        if (header == null ? numberOf(word) >= 0 : has(header)) {
            return;
        }
        if (count == known.length) {
            known = Arrays.copyOf(known, count * 2 + 8);
            bounds = Arrays.copyOf(bounds, known.length * BOUNDS_PER_HEADER);
        }
        int at = count * BOUNDS_PER_HEADER;
        bounds[at + NAME] = name;
        bounds[at + NAME_END] = nameEnd;
        bounds[at + VALUE] = value;
        bounds[at + VALUE_END] = valueEnd;
        known[count++] = header;
        if (header != null) {
            numbers[header.ordinal()] = (short) count;
        }
    }

    private int numberOf(ShortString name) {
        for (int number = 0; number < count; number++) {
            if (known[number] == null && name(number).equals(name)) {
                return number;
            }
        }
        return -1;
    }

    private int bound(int number, int which) {
        return start + bounds[number * BOUNDS_PER_HEADER + which];
    }

    public Command command() {
        return command;
    }

    public int headerCount() {
        return count;
    }

    public @Nullable Header header(int number) {
        return known[number];
    }

    public ShortString name(int number) {
        return new ShortString(bytes, bound(number, NAME), bound(number, NAME_END) - bound(number, NAME));
    }

    public ByteReader value(int number) {
        return new ByteReader(bytes, bound(number, VALUE), bound(number, VALUE_END));
    }

    public boolean has(Header header) {
        return numbers[header.ordinal()] != 0;
    }

    /** Empty if the header is absent. */
    public ByteReader value(Header header) {
        return has(header) ? value(numbers[header.ordinal()] - 1) : new ByteReader(bytes, 0, 0);
    }

    /** Whether the header is there, with this value. */
    public boolean is(Header header, byte[] expected) {
        int number = numbers[header.ordinal()] - 1;
        return number >= 0
                && Arrays.equals(bytes, bound(number, VALUE), bound(number, VALUE_END), expected, 0, expected.length);
    }

    public byte @Nullable [] bytes(Header header) {
        ByteReader value = value(header);
        return has(header) ? value.readBytes(value.remaining()) : null;
    }

    public @Nullable String text(Header header) {
        return has(header) ? textOf(value(header)) : null;
    }

    /** For a header that is no {@link Header}. */
    public @Nullable String text(String name) {
        int number = numberOf(ShortString.of(name));
        return number < 0 ? null : textOf(value(number));
    }

    private static String textOf(ByteReader value) {
        return new String(value.array(), value.position(), value.remaining(), UTF_8);
    }

    /** The header's value, or -1 if that is not a number of up to 18 digits. */
    public long number(Header header) {
        return Digits.parse(value(header));
    }

    public ByteReader body() {
        return new ByteReader(bytes, start + bodyStart, start + bodyEnd);
    }
}
