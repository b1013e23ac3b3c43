package quarry.definitions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static quarry.message.BrokerException.preconditionFailed;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import quarry.message.BrokerException;
import quarry.message.FieldTable;
import quarry.message.FieldValue;
import quarry.message.ShortString;

/**
 * The fields of one JSON object, read as leniently as RabbitMQ reads them: null counts as absent, and a flag or a
 * number may be a string. A refusal is a {@link BrokerException} that names the field and never quotes its value, which
 * may be a secret.
 */
public final class JsonFields {
    private final JsonNode object;
    private final List<String> asked = new ArrayList<>();
    private final Map<String, JsonFields> objects = new TreeMap<>();

    public JsonFields(JsonNode object) {
        if (!object.isObject()) {
            throw preconditionFailed("expected an object with named fields");
        }
        this.object = object;
    }

    public Optional<JsonNode> find(String field) {
        asked.add(field);
        return Optional.ofNullable(object.get(field)).filter(value -> !value.isNull() && !value.isMissingNode());
    }

    private JsonNode require(String field) {
        return find(field).orElseThrow(() -> invalid(field, "is missing"));
    }

    public Optional<String> findText(String field) {
        // In YAML, "routing_key: #" is a key without a value and a comment. Nobody means the default by that.
        if (object.get(field) instanceof MissingNode) {
            throw invalid(field, "has no value; put empty text, or text that starts with # or &, in quotes");
        }
        return find(field).map(value -> text(field, value));
    }

    public String text(String field) {
        return findText(field).orElseThrow(() -> invalid(field, "is missing"));
    }

    public String text(String field, String fallback) {
        return findText(field).orElse(fallback);
    }

    private static String text(String field, JsonNode value) {
        if (!value.isTextual()) {
            throw invalid(field, "must be a string");
        }
        return value.textValue();
    }

    /** Text that fits an AMQP short string. */
    public String name(String field) {
        return checkedName(field, text(field));
    }

    public String name(String field, String fallback) {
        return checkedName(field, text(field, fallback));
    }

    private static String checkedName(String field, String name) {
        if (name.getBytes(UTF_8).length > ShortString.MAX_BYTES) {
            throw invalid(field, "is longer than " + ShortString.MAX_BYTES + " bytes");
        }
        return name;
    }

    public Optional<Boolean> findFlag(String field) {
        return find(field).map(value -> switch (value.asText().toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw invalid(field, "must be true or false");
        });
    }

    public boolean flag(String field, boolean fallback) {
        return findFlag(field).orElse(fallback);
    }

    public long integer(String field) {
        return integer(field, require(field));
    }

    public long integer(String field, long fallback) {
        return find(field).map(value -> integer(field, value)).orElse(fallback);
    }

    private static long integer(String field, JsonNode value) {
        try {
            return Long.parseLong(value.asText());
        } catch (NumberFormatException e) {
            throw invalid(field, "must be an integer");
        }
    }

    /** A constant of the same enum as {@code fallback}, by RabbitMQ's name for it. */
    <E extends Enum<E>> E choice(String field, E fallback) {
        List<E> constants = List.of(fallback.getDeclaringClass().getEnumConstants());
        List<String> names = constants.stream().map(DefinitionJson::nameOf).toList();
        int index = names.indexOf(text(field, DefinitionJson.nameOf(fallback)));
        if (index < 0) {
            throw invalid(field, "must be one of " + String.join(", ", names));
        }
        return constants.get(index);
    }

    /** A list of strings, or one string with commas as RabbitMQ 3 wrote it. */
    public Optional<List<String>> findWords(String field) {
        return find(field)
                .map(value -> (value.isArray() ? value.valueStream() : Stream.of(value))
                        .flatMap(element -> Arrays.stream(text(field, element).split(",")))
                        .map(String::strip)
                        .filter(word -> !word.isEmpty())
                        .distinct()
                        .toList());
    }

    /** Empty if the field is absent. */
    public FieldTable table(String field) {
        return find(field).map(value -> FieldJson.toTable(value, field)).orElse(FieldTable.EMPTY);
    }

    public FieldValue value(String field) {
        return FieldJson.toValue(require(field), field);
    }

    /** The fields of an object inside this one, which has none if it is absent. */
    public JsonFields object(String field) {
        JsonNode inner = find(field)
                .filter(value -> !(value.isArray() && value.isEmpty()))
                .orElseGet(JsonNodeFactory.instance::objectNode);
        if (!inner.isObject()) {
            throw invalid(field, "must be an object");
        }
        JsonFields fields = new JsonFields(inner);
        objects.put(field, fields);
        return fields;
    }

    public List<String> names() {
        return object.propertyStream().map(Map.Entry::getKey).toList();
    }

    /** Counts fields as known that mean nothing here. */
    void ignore(String... fields) {
        asked.addAll(Arrays.asList(fields));
    }

    /** The fields that nothing has asked for, here and in the objects that were opened. */
    List<String> unknown() {
        List<String> unknown = new ArrayList<>(names());
        unknown.removeAll(asked);
        // YAML makes such a key of "{password:secret}", and of the second half of "{password: sec,ret}".
        unknown.replaceAll(name -> object.get(name).isMissingNode() ? "(a key without a value)" : name);
        objects.forEach((field, inner) -> inner.unknown().forEach(name -> unknown.add(field + "." + name)));
        return unknown;
    }

    static BrokerException invalid(String field, String fault) {
        return preconditionFailed("'" + field + "' " + fault);
    }
}
