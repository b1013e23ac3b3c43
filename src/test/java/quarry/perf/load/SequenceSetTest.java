package quarry.perf.load;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.BitSet;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SequenceSetTest {
    @Test
    void agreesWithAPlainSet() {
        Random random = new Random(1);
        SequenceSet set = new SequenceSet();
        BitSet model = new BitSet();
        int firstMissing = 0;
        for (int step = 0; step < 600_000; step++) {
            // A wide spread leaves gaps open for long, and a narrow one lets them all close.
            int spread = step / 200_000 == 1 ? 3 : 500;
            int number = Math.max(0, firstMissing - 1 + random.nextInt(spread));
            if (random.nextInt(50) == 0) {
                int last = (number + firstMissing) / 2;
                set.addThrough(last);
                model.set(Math.min(firstMissing, last), last + 1);
            } else {
                assertEquals(!model.get(number), set.add(number));
                model.set(number);
            }
            firstMissing = model.nextClearBit(firstMissing);
            assertEquals(firstMissing, set.firstMissing());
        }
        assertEquals(model.cardinality(), set.size());
    }
}
