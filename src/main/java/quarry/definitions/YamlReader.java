package quarry.definitions;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;

/**
 * Reads definitions in YAML. It works on the parser's events, because the libraries' trees either lack anchors and
 * lines, or have already turned the name {@code no} into false and the password {@code 0123} into 83.
 */
final class YamlReader {
    /** Leaves room for the deepest field table inside an entry. */
    private static final int MAX_DEPTH = 64;

    /** What any value counts towards the expanded size, beside its text. */
    private static final int BYTES_PER_VALUE = 4;

    private static final String MERGE_KEY = "<<";
    private static final String STRING_TAG = "tag:yaml.org,2002:str";
    private static final Set<String> NULLS = Set.of("~", "null", "Null", "NULL");

    private record Anchored(JsonNode value, long expandedBytes) {}

    private final YamlEvents events;
    private final Outline outline;
    private final Map<String, Anchored> anchors = new HashMap<>();

    /** The size so far with every alias written out. Aliases share their value, but whoever reads it pays each time. */
    private long expandedBytes;

    private YamlReader(byte[] content, Outline outline) {
        this.events = new YamlEvents(content);
        this.outline = outline;
    }

    /** Returns the number of documents that are not empty. */
    static int read(byte[] content, Outline outline) {
        return new YamlReader(content, outline).readDocuments();
    }

    private int readDocuments() {
        int documents = 0;
        events.skip(Event.ID.StreamStart);
        while (events.skip(Event.ID.DocumentStart)) {
            int line = events.line();
            if (events.skip(Event.ID.MappingStart)) {
                readSections();
                documents++;
            } else if (!readValue(0).isMissingNode()) {
                throw SyntaxException.notAnObject(line);
            }
            events.skip(Event.ID.DocumentEnd);
            anchors.clear();
        }
        return documents;
    }

    private void readSections() {
        Set<String> keys = new HashSet<>();
        while (!events.skip(Event.ID.MappingEnd)) {
            int line = events.line();
            String key = readKey().textValue();
            if (!keys.add(key)) {
                throw SyntaxException.duplicateKey(line, key);
            }
            if (events.peek().is(Event.ID.SequenceStart)) {
                readElements(key);
                continue;
            }
            JsonNode value = readValue(1);
            if (value.isArray()) {
                value.forEach(element -> outline.element(key, element, line));
            } else {
                outline.value(key, value, line);
            }
        }
    }

    private void readElements(String key) {
        NodeEvent start = (NodeEvent) events.next();
        long before = expandedBytes;
        ArrayNode kept = JsonNodeFactory.instance.arrayNode();
        while (!events.skip(Event.ID.SequenceEnd)) {
            int line = events.line();
            JsonNode element = readValue(2);
            outline.element(key, element, line);
            if (start.getAnchor() != null) {
                kept.add(element);
            }
        }
        remember(start, kept, before);
    }

    private JsonNode readValue(int depth) {
        int line = events.line();
        if (depth > MAX_DEPTH) {
            throw new SyntaxException(line, "it is nested deeper than " + MAX_DEPTH + " levels");
        }
        NodeEvent event = (NodeEvent) events.next();
        if (event instanceof AliasEvent) {
            return recall(event.getAnchor(), line);
        }
        long before = expandedBytes;
        expandedBytes += BYTES_PER_VALUE;
        JsonNode value;
        if (event instanceof ScalarEvent scalar) {
            value = scalar(scalar, line);
        } else {
            refuseTag(((CollectionStartEvent) event).getTag(), line);
            value = event.is(Event.ID.MappingStart) ? readObject(depth) : readArray(depth);
        }
        remember(event, value, before);
        return value;
    }

    private JsonNode scalar(ScalarEvent scalar, int line) {
        String text = scalar.getValue();
        expandedBytes += text.length();
        if (STRING_TAG.equals(scalar.getTag())) {
            return new TextNode(text);
        }
        refuseTag(scalar.getTag(), line);
        if (!scalar.isPlain()) {
            return new TextNode(text);
        }
        if (text.isEmpty()) {
            return MissingNode.getInstance();
        }
        return NULLS.contains(text) ? NullNode.getInstance() : new Unquoted(text);
    }

    private static void refuseTag(@Nullable String tag, int line) {
        if (tag != null) {
            throw new SyntaxException(line, "the only tag allowed is !!str; put text that starts with ! in quotes");
        }
    }

    private ArrayNode readArray(int depth) {
        ArrayNode array = JsonNodeFactory.instance.arrayNode();
        while (!events.skip(Event.ID.SequenceEnd)) {
            array.add(readValue(depth + 1));
        }
        return array;
    }

    private ObjectNode readObject(int depth) {
        ObjectNode object = JsonNodeFactory.instance.objectNode();
        JsonNode merged = null;
        int mergeLine = 0;
        while (!events.skip(Event.ID.MappingEnd)) {
            int line = events.line();
            JsonNode key = readKey();
            JsonNode value = readValue(depth + 1);
            JsonNode earlier;
            if (key instanceof Unquoted && key.textValue().equals(MERGE_KEY)) {
                earlier = merged;
                merged = value;
                mergeLine = line;
            } else {
                earlier = object.replace(key.textValue(), value);
            }
            if (earlier != null) {
                throw SyntaxException.duplicateKey(line, key.textValue());
            }
        }
        if (merged != null) {
            merge(merged, object, mergeLine);
        }
        return object;
    }

    /** An object's own keys win over merged ones, and earlier merged ones over later. */
    private static void merge(JsonNode merged, ObjectNode object, int line) {
        for (JsonNode defaults : merged.isArray() ? merged : List.of(merged)) {
            if (!defaults.isObject()) {
                throw new SyntaxException(line, "<< must be given an object or a list of objects");
            }
            defaults.properties().forEach(property -> object.putIfAbsent(property.getKey(), property.getValue()));
        }
    }

    private JsonNode readKey() {
        int line = events.line();
        Event event = events.peek();
        JsonNode key = event instanceof CollectionStartEvent ? MissingNode.getInstance() : readValue(0);
        if (key.isNull() && event instanceof ScalarEvent scalar) {
            return new TextNode(scalar.getValue());
        }
        if (!key.isTextual()) {
            throw new SyntaxException(line, "a key must be text; put a value that starts with { or [ in quotes");
        }
        return key;
    }

    private void remember(NodeEvent event, JsonNode value, long expandedBefore) {
        if (event.getAnchor() != null) {
            anchors.put(event.getAnchor(), new Anchored(value, expandedBytes - expandedBefore));
        }
    }

    private JsonNode recall(String anchor, int line) {
        Anchored anchored = anchors.get(anchor);
        if (anchored == null) {
            throw new SyntaxException(line, "an alias has no anchor before it; put text that starts with * in quotes");
        }
        expandedBytes += anchored.expandedBytes;
        if (expandedBytes > Source.MAX_BYTES) {
            throw new SyntaxException(line, "with its aliases written out, it is " + Source.TOO_LARGE);
        }
        return anchored.value;
    }
}
