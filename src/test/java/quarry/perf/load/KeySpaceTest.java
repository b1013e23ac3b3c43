package quarry.perf.load;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.BitSet;
import org.junit.jupiter.api.Test;

class KeySpaceTest {
    @Test
    void aMillionMessagesHaveAMillionKeys() {
        KeySpace keys = new KeySpace(10, 1000, 100);
        BitSet seen = new BitSet();
        for (int queue = 0; queue < 10; queue++) {
            for (long sequence = 0; sequence < 100_000; sequence++) {
                long id = Bodies.id(queue + 90, sequence);
                seen.set((int) (keys.group(queue, id) * 100 + keys.member(id)));
            }
        }
        assertEquals(1_000_000, seen.cardinality());
    }
}
