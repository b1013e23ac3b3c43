package quarry.stomp.wire;

import quarry.message.ByteReader;
import quarry.message.ByteWriter;

/** Decimal numbers, without the detour through a string. */
public final class Digits {
    /** So many cannot overflow. */
    private static final int MAX_DIGITS = 18;

    private Digits() {}

    /** The number that all the remaining bytes spell, or -1. */
    public static long parse(ByteReader text) {
        if (text.remaining() == 0 || text.remaining() > MAX_DIGITS) {
            return -1;
        }
        long number = 0;
        while (text.remaining() > 0) {
            int digit = text.readOctet() - '0';
            if (digit < 0 || digit > 9) {
                return -1;
            }
            number = number * 10 + digit;
        }
        return number;
    }

    /** The number is taken as unsigned. */
    public static void write(ByteWriter out, long number) {
        if (number < 0) {
            write(out, Long.divideUnsigned(number, 10));
            write(out, Long.remainderUnsigned(number, 10));
            return;
        }
        int length = 1;
        for (long rest = number; rest >= 10; rest /= 10) {
            length++;
        }
        int first = out.reserve(length);
        long rest = number;
        for (int at = first + length - 1; at >= first; at--, rest /= 10) {
            out.array()[at] = (byte) ('0' + rest % 10);
        }
    }
}
