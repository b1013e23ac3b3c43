package quarry.definitions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static quarry.definitions.Sandbox.tree;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
import quarry.message.ByteWriter;
import quarry.message.FieldTable;
import quarry.message.FieldType;
import quarry.message.FieldValue;

class FieldJsonTest {
    private static FieldTable table(String json) {
        return FieldJson.toTable(tree(json), "arguments");
    }

    @Test
    void everyJsonTypeComesBackAsItWent() {
        String json = """
                {"a":"größe","b":134217728000,"c":1.5,"d":true,"e":null,"f":[1,"a"],"g":{"a":{}}}""";
        FieldTable table = table(json);

        assertThat(table.entries().stream().map(entry -> entry.value().type()))
                .containsExactly(
                        FieldType.LONGSTR,
                        FieldType.LONG,
                        FieldType.DOUBLE,
                        FieldType.BOOL,
                        FieldType.VOID,
                        FieldType.ARRAY,
                        FieldType.TABLE);
        assertThat(FieldJson.toJson(table)).hasToString(json);
    }

    @Test
    void theOrderOfKeysMakesNoDifference() {
        assertThat(table("{\"a\":1,\"b\":{\"c\":1,\"d\":1}}")).isEqualTo(table("{\"b\":{\"d\":1,\"c\":1},\"a\":1}"));
    }

    @Test
    void bytesThatAreNoTextAreShownInBase64() {
        assertThat(FieldJson.toJson(FieldValue.binary(new byte[] {-1, 0})).textValue())
                .isEqualTo("Not UTF-8, base64 is: /wA=");
    }

    @Test
    void theDeepestTableAcceptedIsOneThatAmqpCanRead() {
        int depth = FieldTable.MAX_DEPTH;
        FieldTable deepest = table("{\"a\":".repeat(depth) + "1" + "}".repeat(depth));
        byte[] encoded = new ByteWriter().writeTable(deepest).finish();

        assertThat(FieldTable.parse(Arrays.copyOfRange(encoded, Integer.BYTES, encoded.length)))
                .isEqualTo(deepest);
        assertThatThrownBy(() -> table("{\"a\":".repeat(depth + 1) + "1" + "}".repeat(depth + 1)))
                .hasMessageContaining("'arguments' is nested deeper than 32 levels");
    }

    @Test
    void whatATableCannotHoldIsRefused() {
        assertThatThrownBy(() -> table("{\"" + "é".repeat(128) + "\":1}")).hasMessageContaining("more than 255 bytes");
        assertThatThrownBy(() -> table("{\"n\":9223372036854775808}")).hasMessageContaining("does not fit 64 bits");
        assertThatThrownBy(() -> table("[1]")).hasMessageContaining("'arguments' must be an object");
    }
}
