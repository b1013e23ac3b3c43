package quarry.management;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The fields that {@code ?columns=name,message_stats.publish_details.rate} asks for, as a tree. */
final class Columns {
    private final Map<String, Columns> inner = new HashMap<>();
    private boolean isWhole;

    private Columns() {}

    static Columns parse(@Nullable String list) {
        Columns root = new Columns();
        root.isWhole = list == null || list.isEmpty();
        for (String column : list == null ? new String[0] : list.split(",", -1)) {
            Columns place = root;
            for (String field : column.strip().split("\\.", -1)) {
                place = place.inner.computeIfAbsent(field, absent -> new Columns());
            }
            place.isWhole = true;
        }
        return root;
    }

    JsonNode select(JsonNode json) {
        if (isWhole || !json.isContainerNode()) {
            return json;
        }
        if (json.isArray()) {
            ArrayNode selected = Json.array();
            json.forEach(element -> selected.add(select(element)));
            return selected;
        }
        ObjectNode selected = Json.object();
        json.forEachEntry((field, value) -> {
            Columns wanted = inner.get(field);
            if (wanted != null) {
                selected.set(field, wanted.select(value));
            }
        });
        return selected;
    }
}
