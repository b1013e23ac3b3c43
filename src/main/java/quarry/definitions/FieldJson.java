package quarry.definitions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static quarry.message.BrokerException.preconditionFailed;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import quarry.message.FieldTable;
import quarry.message.FieldValue;
import quarry.message.ShortString;

/** Converts between JSON and field tables as RabbitMQ does: every integer is a long, and every fraction a double. */
public final class FieldJson {
    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

    /** Arguments and policy keys whose value is a name, even if it looks like a number. */
    private static final Pattern NAMING_KEY =
            Pattern.compile("(x-)?dead-letter-(exchange|routing-key)|alternate-exchange|hash-header");

    private FieldJson() {}

    /** An error calls the object {@code field}. */
    public static FieldTable toTable(JsonNode object, String field) {
        // Erlang has one notation for an empty list and an empty table, and RabbitMQ's JSON often shows it.
        if (object.isContainerNode() && object.isEmpty()) {
            return FieldTable.EMPTY;
        }
        if (!object.isObject()) {
            throw preconditionFailed("'" + field + "' must be an object");
        }
        return table(object, field, 1);
    }

    /** An error calls the value {@code field}. */
    public static FieldValue toValue(JsonNode json, String field) {
        return value(json, field, 1);
    }

    private static FieldTable table(JsonNode object, String field, int depth) {
        List<FieldTable.Entry> entries = new ArrayList<>(object.size());
        for (Map.Entry<String, JsonNode> property : object.properties()) {
            String name = property.getKey();
            if (name.getBytes(UTF_8).length > ShortString.MAX_BYTES) {
                throw preconditionFailed(
                        "'%s' has a key of more than %d bytes".formatted(field, ShortString.MAX_BYTES));
            }
            JsonNode json = property.getValue();
            boolean isName = json.isTextual() && NAMING_KEY.matcher(name).matches();
            FieldValue value = isName ? FieldValue.of(json.textValue()) : value(json, field, depth);
            entries.add(new FieldTable.Entry(ShortString.of(name), value));
        }
        // The order of an object's keys means nothing, so it must not make two definitions differ.
        entries.sort(Comparator.comparing(FieldTable.Entry::name));
        return FieldTable.of(entries);
    }

    private static FieldValue value(JsonNode given, String field, int depth) {
        JsonNode json = given instanceof Unquoted scalar ? scalar.typed() : given;
        if (json.isContainerNode() && depth == FieldTable.MAX_DEPTH) {
            throw preconditionFailed("'%s' is nested deeper than %d levels".formatted(field, FieldTable.MAX_DEPTH));
        }
        return switch (json.getNodeType()) {
            case OBJECT -> FieldValue.of(table(json, field, depth + 1));
            case ARRAY ->
                FieldValue.of(json.valueStream()
                        .map(element -> value(element, field, depth + 1))
                        .toList());
            case NUMBER -> number(json, field);
            case BOOLEAN -> FieldValue.of(json.booleanValue());
            case NULL, MISSING -> FieldValue.VOID;
            default -> FieldValue.of(json.asText());
        };
    }

    private static FieldValue number(JsonNode json, String field) {
        if (json.isIntegralNumber() ? !json.canConvertToLong() : !Double.isFinite(json.doubleValue())) {
            throw preconditionFailed("'" + field + "' has a number that does not fit 64 bits");
        }
        return json.isIntegralNumber() ? FieldValue.of(json.longValue()) : FieldValue.of(json.doubleValue());
    }

    public static ObjectNode toJson(FieldTable table) {
        ObjectNode object = JSON.objectNode();
        for (FieldTable.Entry entry : table.entries()) {
            object.putIfAbsent(entry.name().toString(), toJson(entry.value()));
        }
        return object;
    }

    public static JsonNode toJson(FieldValue value) {
        return switch (value.type()) {
            case TABLE -> toJson(value.asTable());
            case ARRAY -> {
                ArrayNode array = JSON.arrayNode();
                value.asList().forEach(element -> array.add(toJson(element)));
                yield array;
            }
            case LONGSTR, BINARY -> JSON.textNode(text(value.asBytes()));
            case BOOL -> JSON.booleanNode(value.asBoolean());
            case FLOAT, DOUBLE, DECIMAL -> JSON.numberNode(value.asDouble());
            case VOID -> JSON.nullNode();
            default -> JSON.numberNode(value.asLong());
        };
    }

    private static String text(byte[] bytes) {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            return "Not UTF-8, base64 is: " + Base64.getEncoder().encodeToString(bytes);
        }
    }
}
