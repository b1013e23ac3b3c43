package quarry.message;

import static quarry.Seeds.bytes;
import static quarry.Seeds.oneOf;

import java.util.Arrays;
import java.util.Random;

/** Writes random tables as the specification lays them out, without the code under test. */
final class RandomFields {
    private static final String FIXED_TAGS = "tbBsuIilLfdDTV";
    private static final int[] FIXED_WIDTHS = {1, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8, 5, 8, 0};

    private RandomFields() {}

    static byte[] entries(Random random, int depth) {
        ByteWriter entries = new ByteWriter();
        for (int count = random.nextInt(6); count > 0; count--) {
            entries.writeText(oneOf(random, "", "a", "b", "ab", "é", "n".repeat(255)));
            writeValue(random, depth, entries);
        }
        return entries.finish();
    }

    private static void writeValue(Random random, int depth, ByteWriter writer) {
        switch (random.nextInt(depth == 0 ? 4 : 6)) {
            case 0 -> writer.writeOctet(oneOf(random, 'S', 'x')).writeLongString(bytes(random, 300));
            case 4 -> writer.writeOctet('F').writeLongString(entries(random, depth - 1));
            case 5 -> {
                ByteWriter elements = new ByteWriter();
                for (int count = random.nextInt(4); count > 0; count--) {
                    writeValue(random, depth - 1, elements);
                }
                writer.writeOctet('A').writeLongString(elements.finish());
            }
            default -> {
                int type = random.nextInt(FIXED_WIDTHS.length);
                byte[] value = new byte[FIXED_WIDTHS[type]];
                random.nextBytes(value);
                writer.writeOctet(FIXED_TAGS.charAt(type)).writeBytes(value);
            }
        }
    }

    /** A copy that may be cut short, with a few bytes changed. */
    static byte[] damage(Random random, byte[] bytes) {
        byte[] damaged = Arrays.copyOf(bytes, random.nextBoolean() ? bytes.length : random.nextInt(bytes.length + 1));
        for (int count = random.nextInt(4); count > 0 && damaged.length > 0; count--) {
            damaged[random.nextInt(damaged.length)] =
                    oneOf(random, 0, 0x7F, 0x80, 0xFF, random.nextInt()).byteValue();
        }
        return damaged;
    }
}
