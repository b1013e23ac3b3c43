package quarry.message;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import quarry.Seeds;
import quarry.message.FieldTable.Entry;

class FieldTableTest {
    @Test
    void takingATableApartAndTogetherKeepsEveryByte() {
        Seeds.check(500, random -> {
            byte[] encoded = RandomFields.entries(random, 3);
            FieldTable rebuilt = FieldTable.of(FieldTable.parse(encoded).entries());

            byte[] written = new ByteWriter().writeTable(rebuilt).finish();

            assertThat(new ByteReader(written).readLongString()).isEqualTo(encoded);
            assertThat(new ByteReader(written).readTable()).isEqualTo(rebuilt).hasSameHashCodeAs(rebuilt);
        });
    }

    @Test
    void lookUpsAndEditsActAsOnAListOfEntries() {
        ShortString name = ShortString.of("a");
        Seeds.check(500, random -> {
            FieldTable table = FieldTable.parse(RandomFields.entries(random, 2));
            List<Entry> others = new ArrayList<>(table.entries());
            others.removeIf(entry -> entry.name().equals(name));
            FieldValue first = table.entries().stream()
                    .filter(entry -> entry.name().equals(name))
                    .map(Entry::value)
                    .findFirst()
                    .orElse(null);

            assertThat(table.get(name)).isEqualTo(first);
            assertThat(table.without(name).entries()).isEqualTo(others);
            others.add(new Entry(name, FieldValue.of(7)));
            assertThat(table.with("a", FieldValue.of(7)).entries()).isEqualTo(others);
        });
    }

    @Test
    void damagedBytesAreEitherRefusedOrReadableThroughout() {
        Seeds.check(3000, random -> {
            byte[] damaged = RandomFields.damage(random, RandomFields.entries(random, 3));
            Throwable refusal = catchThrowable(() -> FieldTable.parse(damaged));
            if (refusal == null) {
                assertThat(FieldTable.parse(damaged).toString()).startsWith("{");
            } else {
                assertThat(refusal).isInstanceOf(BrokerException.class);
            }
        });
    }

    @Test
    void nestingIsRefusedBeyondItsLimit() {
        assertThat(FieldTable.parse(nested(FieldTable.MAX_DEPTH)).entries()).hasSize(1);
        assertThatThrownBy(() -> FieldTable.parse(nested(FieldTable.MAX_DEPTH + 1)))
                .hasMessageContaining("nested deeper");
    }

    @Test
    void integersKeepTheirSignAndAreEquivalentAcrossWidths() {
        assertThat(value('b', -1).asLong()).isEqualTo(-1);
        assertThat(value('B', -1).asLong()).isEqualTo(255);
        assertThat(value('u', -1, -1).asLong()).isEqualTo(65_535);
        assertThat(value('i', -1, -1, -1, -1).asLong()).isEqualTo(4_294_967_295L);
        assertThat(value('s', -1, -2).isEquivalentTo(value('I', -1, -1, -1, -2)))
                .isTrue();
        assertThat(value('s', -1, -2).equivalenceHash())
                .isEqualTo(FieldValue.of(-2).equivalenceHash());
    }

    private static FieldValue value(char tag, int... octets) {
        ByteWriter entry = new ByteWriter().writeText("n").writeOctet(tag);
        for (int octet : octets) {
            entry.writeOctet(octet);
        }
        return FieldTable.parse(entry.finish()).get("n");
    }

    private static byte[] nested(int levels) {
        return levels == 1
                ? new byte[0]
                : new ByteWriter()
                        .writeText("t")
                        .writeOctet('F')
                        .writeLongString(nested(levels - 1))
                        .finish();
    }
}
