package quarry;

import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/** Checks a property for a fixed run of seeds. {@code -Dseeds=N} tries more, and {@code -Dseed=N} repeats one. */
public final class Seeds {
    private Seeds() {}

    public static void check(int count, Consumer<Random> property) {
        Long only = Long.getLong("seed");
        long first = only == null ? 0 : only;
        long end = only == null ? Long.getLong("seeds", count) : only + 1;
        for (long seed = first; seed < end; seed++) {
            try {
                // Neighbouring seeds would give a Random nearly the same first numbers.
                property.accept(new Random(new SplittableRandom(seed).nextLong()));
            } catch (RuntimeException | AssertionError failure) {
                throw new AssertionError("fails with -Dseed=" + seed + ": " + failure.getMessage(), failure);
            }
        }
    }

    public static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    @SafeVarargs
    public static <T> T oneOf(Random random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    public static byte[] bytes(Random random, int maxLength) {
        byte[] bytes = new byte[random.nextInt(maxLength + 1)];
        random.nextBytes(bytes);
        return bytes;
    }
}
