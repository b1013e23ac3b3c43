package quarry.ctl;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A listing's columns under rabbitmqctl's names, and where the API's objects have their values. */
final class Columns {
    /** The field tables, which rabbitmqctl's tables show as lists of pairs. */
    private static final Set<String> PAIR_LISTS =
            Set.of("arguments", "client_properties", "effective_policy_definition");

    private final List<String> defaults;
    private final SortedSet<String> known = new TreeSet<>();
    private final Map<String, String> paths = new HashMap<>();
    private final Map<String, UnaryOperator<JsonNode>> conversions = new HashMap<>();

    private Columns(List<String> defaults) {
        this.defaults = defaults;
        known.addAll(defaults);
    }

    /** The default columns, separated by spaces. Each is the API's field of that name unless said otherwise. */
    static Columns of(String names) {
        return new Columns(split(names));
    }

    Columns optional(String names) {
        known.addAll(split(names));
        return this;
    }

    /** @param path a field, or a field of a field as {@code queue/name} */
    Columns from(String name, String path) {
        known.add(name);
        paths.put(name, path);
        return this;
    }

    Columns converted(String name, UnaryOperator<JsonNode> conversion) {
        conversions.put(name, conversion);
        return this;
    }

    /** A string of JSON, even within JSON output: scripts for rabbitmqctl parse it a second time. */
    Columns asJsonText(String name) {
        return converted(name, value -> new TextNode(Json.write(value)));
    }

    String help() {
        String shown = "Columns: " + String.join(", ", defaults) + ".";
        List<String> others =
                known.stream().filter(name -> !defaults.contains(name)).toList();
        return others.isEmpty() ? shown : shown + " On request: " + String.join(", ", others) + ".";
    }

    void print(Call call, String route) {
        print(call, Json.elements(call.api().get(narrow(call, call.route(route)))));
    }

    void print(Call call, Stream<JsonNode> objects) {
        Table table = table(call);
        objects.forEach(table::add);
        table.finish();
    }

    Table table(Call call) {
        return call.printer.table(chosen(call), (object, name) -> cell(call, object, name));
    }

    /** Asks the broker for no more than the chosen columns need, and these fields. */
    Route narrow(Call call, Route route, String... fields) {
        Stream<String> shown = chosen(call).stream().map(name -> pathOf(name).split("/", 2)[0]);
        return route.query(
                "columns", Stream.concat(shown, Stream.of(fields)).distinct().collect(joining(",")));
    }

    private List<String> chosen(Call call) {
        List<String> chosen = split(String.join(" ", call.arguments.all("COLUMN")));
        for (String name : chosen) {
            if (!known.contains(name)) {
                throw Exit.USAGE.because("there is no column '%s', only %s".formatted(name, String.join(", ", known)));
            }
        }
        return chosen.isEmpty() ? defaults : chosen;
    }

    private JsonNode cell(Call call, JsonNode object, String name) {
        JsonNode value =
                conversions.getOrDefault(name, UnaryOperator.identity()).apply(object.at("/" + pathOf(name)));
        if (value.isMissingNode() || value.isNull()) {
            return new TextNode("");
        }
        return PAIR_LISTS.contains(name) && !call.printer.isJson() ? new TextNode(pairs(value)) : value;
    }

    private String pathOf(String name) {
        return paths.getOrDefault(name, name);
    }

    private static String pairs(JsonNode value) {
        if (!value.isObject()) {
            return Json.write(value);
        }
        return value.properties().stream()
                .map(field -> "{" + Json.write(new TextNode(field.getKey())) + "," + pairs(field.getValue()) + "}")
                .collect(joining(",", "[", "]"));
    }

    private static List<String> split(String names) {
        return Stream.of(names.split("[\\s,]+"))
                .filter(name -> !name.isEmpty())
                .distinct()
                .toList();
    }
}
