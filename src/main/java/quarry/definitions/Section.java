package quarry.definitions;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import quarry.topology.BindingDefinition;
import quarry.topology.Change;
import quarry.topology.Durability;
import quarry.topology.Policy;
import quarry.topology.Schema;

/** The lists of a definitions file, in the order in which they are applied: each needs only those before it. */
enum Section {
    VHOSTS("vhost"),
    USERS("user"),
    PERMISSIONS("permission of user"),
    TOPIC_PERMISSIONS("topic permission"),
    PARAMETERS("parameter"),
    GLOBAL_PARAMETERS("global parameter"),
    POLICIES("policy"),
    EXCHANGES("exchange"),
    QUEUES("queue"),
    BINDINGS("binding");

    private final String key = name().toLowerCase(Locale.ROOT);
    private final String noun;

    Section(String noun) {
        this.noun = noun;
    }

    static Optional<Section> of(String key) {
        return Arrays.stream(values())
                .filter(section -> section.key.equals(key))
                .findAny();
    }

    String key() {
        return key;
    }

    String noun() {
        return noun;
    }

    /** Whether its entries name a vhost. */
    boolean hasVhost() {
        return this != VHOSTS && this != USERS && this != GLOBAL_PARAMETERS;
    }

    /** Whether it is part of one vhost's own definitions, which say nothing about users. */
    boolean isInsideVhost() {
        return hasVhost() && this != PERMISSIONS && this != TOPIC_PERMISSIONS;
    }

    /** What reports call an entry, even a malformed one. */
    String nameOf(JsonNode entry) {
        return switch (this) {
            case PERMISSIONS -> text(entry, "user");
            case TOPIC_PERMISSIONS -> text(entry, "user") + " on " + text(entry, "exchange");
            case PARAMETERS -> text(entry, "component") + "/" + text(entry, "name");
            case BINDINGS -> {
                String key = text(entry, "routing_key");
                yield text(entry, "source") + " -> " + text(entry, "destination")
                        + (key.isEmpty() ? "" : " (" + key + ")");
            }
            default -> text(entry, "name");
        };
    }

    static String text(JsonNode entry, String field) {
        return entry.path(field).asText("");
    }

    /** The vhost is null in the sections whose entries have none. */
    List<Change> read(JsonFields fields, @Nullable String vhost, Schema<?> schema) {
        return vhost == null ? readGlobal(fields, fields.name("name"), schema) : readIn(vhost, fields, schema);
    }

    private List<Change> readGlobal(JsonFields fields, String name, Schema<?> schema) {
        return switch (this) {
            case VHOSTS ->
                both(JsonToChange.vhost(name, fields, schema), JsonToChange.vhostLimits(name, fields.object("limits")));
            case USERS ->
                both(JsonToChange.user(name, fields, schema), JsonToChange.userLimits(name, fields.object("limits")));
            default -> List.of(JsonToChange.globalParameter(name, fields));
        };
    }

    private static List<Change> both(Change first, List<Change> then) {
        List<Change> changes = new ArrayList<>(List.of(first));
        changes.addAll(then);
        return changes;
    }

    private List<Change> readIn(String vhost, JsonFields fields, Schema<?> schema) {
        return switch (this) {
            case PERMISSIONS -> List.of(JsonToChange.permission(vhost, fields.name("user"), fields));
            case TOPIC_PERMISSIONS -> List.of(JsonToChange.topicPermission(vhost, fields.name("user"), fields));
            case PARAMETERS -> JsonToChange.parameter(vhost, fields.name("component"), fields.name("name"), fields);
            case POLICIES -> List.of(JsonToChange.policy(vhost, Policy.Kind.USER, fields.name("name"), fields));
            case EXCHANGES ->
                List.of(JsonToChange.exchange(vhost, fields.name("name"), fields, Durability.DURABLE, schema));
            case QUEUES -> {
                if (fields.flag("exclusive", false)) {
                    throw JsonToChange.unsupported("an exclusive queue needs a connection to own it");
                }
                yield List.of(JsonToChange.queue(vhost, fields.name("name"), fields, Durability.DURABLE));
            }
            default -> {
                fields.ignore("properties_key");
                BindingDefinition.Target target = fields.choice("destination_type", BindingDefinition.Target.QUEUE);
                // The broker keeps these names with each binding, and many bindings have the same.
                String source = fields.name("source").intern();
                String destination = fields.name("destination").intern();
                yield List.of(JsonToChange.binding(vhost, source, target, destination, fields));
            }
        };
    }
}
