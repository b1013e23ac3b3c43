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
    public static final String INTERNAL_PREFIX = "quarry.";

    private final Catalog catalog;
    private final Map<String, FieldValue> values = new ConcurrentHashMap<>();

    GlobalParameters(Catalog catalog) {
        this.catalog = catalog;
    }

    /** Whether users may neither see nor change this parameter. */
    public static boolean isInternal(String name) {
        return name.startsWith(INTERNAL_PREFIX);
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
        announce("parameter.set", name);
        return Effect.ofPut(values.put(name, value), value);
    }

    Effect delete(String name) {
        if (values.remove(name) == null) {
            return Effect.ABSENT;
        }
        catalog.delete(Kind.PARAMETER.key().writeText(name));
        announce("parameter.cleared", name);
        return Effect.DELETED;
    }

    private void announce(String event, String name) {
        if (!isInternal(name)) {
            catalog.announce(event, "name", name, "component", "global");
        }
    }
}
