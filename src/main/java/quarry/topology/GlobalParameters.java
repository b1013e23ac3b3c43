package quarry.topology;

import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import quarry.message.FieldTable;
import quarry.message.FieldValue;
import quarry.store.StoreReader;
import quarry.topology.Catalog.Kind;
import quarry.topology.Change.Effect;

/** Named values that belong to the whole broker, such as {@code cluster_name}. */
public final class GlobalParameters {
    private final Catalog catalog;
    private final Map<String, FieldValue> values = new ConcurrentHashMap<>();

    GlobalParameters(Catalog catalog) {
        this.catalog = catalog;
    }

    public Map<String, FieldValue> all() {
        return Collections.unmodifiableMap(values);
    }

    public String clusterName() {
        FieldValue name = values.get("cluster_name");
        return name == null ? "quarry" : name.toString();
    }

    void recover(StoreReader reader) {
        Catalog.forEach(reader, Kind.PARAMETER.key(), (key, fields) -> values.put(key.readText(), fields.get("value")));
    }

    void copyFrom(GlobalParameters other) {
        values.putAll(other.values);
    }

    Effect put(String name, FieldValue value) {
        DeclarationRules.checkName("parameter", name);
        Fields fields = new Fields(FieldTable.EMPTY.with("value", value));
        // What is nested too deep to be read back must not be stored.
        Fields.decode(fields.encode());
        catalog.put(Kind.PARAMETER.key().writeText(name), fields);
        catalog.announce("parameter.set", "name", name, "component", "global");
        return Effect.ofPut(values.put(name, value), value);
    }

    Effect delete(String name) {
        if (values.remove(name) == null) {
            return Effect.ABSENT;
        }
        catalog.delete(Kind.PARAMETER.key().writeText(name));
        catalog.announce("parameter.cleared", "name", name, "component", "global");
        return Effect.DELETED;
    }
}
