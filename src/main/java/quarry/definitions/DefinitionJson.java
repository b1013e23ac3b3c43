package quarry.definitions;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import quarry.message.FieldTable;
import quarry.message.FieldValue;
import quarry.topology.BindingDefinition;
import quarry.topology.Directory;
import quarry.topology.Durability;
import quarry.topology.ExchangeDefinition;
import quarry.topology.GlobalParameters;
import quarry.topology.Lifetime;
import quarry.topology.Limit;
import quarry.topology.Limits;
import quarry.topology.Permission;
import quarry.topology.Policy;
import quarry.topology.QueueDefinition;
import quarry.topology.Schema;
import quarry.topology.TopicPermission;
import quarry.topology.User;
import quarry.topology.VhostDefinition;

/** Writes RabbitMQ's JSON for one definition. Each object is new, so the caller may add to it. */
public final class DefinitionJson {
    public static final String OPERATOR_POLICY = "operator_policy";
    public static final String LIMITS_COMPONENT = "vhost-limits";

    public static final List<Limit> VHOST_LIMITS = List.of(Limit.VHOST_CONNECTIONS, Limit.VHOST_QUEUES);
    public static final List<Limit> USER_LIMITS = List.of(Limit.USER_CONNECTIONS, Limit.USER_CHANNELS);

    private DefinitionJson() {}

    public static ObjectNode vhost(VhostDefinition vhost) {
        ObjectNode metadata = object().put("description", vhost.description());
        metadata.set("tags", texts(vhost.tags()));
        metadata.put("default_queue_type", vhost.defaultQueueType().toString());
        ObjectNode json = object().put("name", vhost.name()).setAll(metadata);
        return json.set("metadata", metadata);
    }

    public static ObjectNode user(User user, Limits limits) {
        ObjectNode json = object().put("name", user.name())
                .put("password_hash", user.passwordHash())
                .put("hashing_algorithm", nameOf(user.hashing()));
        json.set("tags", texts(user.tags()));
        return json.set("limits", userLimits(user.name(), limits));
    }

    /** Those that are set, such as {@code {"max-queues": 10}}. */
    public static ObjectNode vhostLimits(String vhost, Limits limits) {
        return limits(vhost, limits, VHOST_LIMITS);
    }

    public static ObjectNode userLimits(String user, Limits limits) {
        return limits(user, limits, USER_LIMITS);
    }

    private static ObjectNode limits(String subject, Limits limits, List<Limit> wanted) {
        ObjectNode json = object();
        for (Limit limit : wanted) {
            long value = limits.get(limit, subject);
            if (value != Limit.NONE) {
                json.put(limit.key(), value);
            }
        }
        return json;
    }

    public static ObjectNode permission(Permission permission) {
        return object().put("user", permission.user())
                .put("vhost", permission.vhost())
                .put("configure", permission.configure().toString())
                .put("write", permission.write().toString())
                .put("read", permission.read().toString());
    }

    public static ObjectNode topicPermission(TopicPermission permission) {
        return object().put("user", permission.user())
                .put("vhost", permission.vhost())
                .put("exchange", permission.exchange())
                .put("write", permission.write())
                .put("read", permission.read());
    }

    public static ObjectNode policy(String vhost, Policy policy) {
        return object().put("vhost", vhost).put("name", policy.name()).setAll(rules(policy));
    }

    private static ObjectNode rules(Policy policy) {
        ObjectNode json = object().put("pattern", policy.pattern().toString()).put("apply-to", nameOf(policy.scope()));
        json.set("definition", FieldJson.toJson(policy.definition()));
        return json.put("priority", policy.priority());
    }

    /** A vhost's operator policies and limits, which RabbitMQ shows as parameters. */
    public static List<ObjectNode> parameters(Directory<?> vhost, Limits limits) {
        List<ObjectNode> parameters = new ArrayList<>();
        vhost.policies().all().stream()
                .filter(policy -> policy.kind() == Policy.Kind.OPERATOR)
                .forEach(policy ->
                        parameters.add(parameter(vhost.name(), OPERATOR_POLICY, policy.name(), rules(policy))));
        ObjectNode set = vhostLimits(vhost.name(), limits);
        if (!set.isEmpty()) {
            parameters.add(parameter(vhost.name(), LIMITS_COMPONENT, "limits", set));
        }
        return parameters;
    }

    private static ObjectNode parameter(String vhost, String component, String name, JsonNode value) {
        return object().put("vhost", vhost)
                .put("component", component)
                .put("name", name)
                .set("value", value);
    }

    /** By name, without those that the broker keeps for itself. */
    public static List<ObjectNode> globalParameters(Schema<?> schema) {
        return schema.parameters().all().entrySet().stream()
                .filter(parameter -> !GlobalParameters.isInternal(parameter.getKey()))
                .sorted(Map.Entry.comparingByKey())
                .map(parameter -> globalParameter(parameter.getKey(), parameter.getValue()))
                .toList();
    }

    public static ObjectNode globalParameter(String name, FieldValue value) {
        return object().put("name", name).set("value", FieldJson.toJson(value));
    }

    public static ObjectNode exchange(String vhost, ExchangeDefinition exchange) {
        return object().put("name", exchange.name())
                .put("vhost", vhost)
                .put("type", exchange.type())
                .put("durable", exchange.durability() == Durability.DURABLE)
                .put("auto_delete", exchange.lifetime() == Lifetime.AUTO_DELETE)
                .put("internal", exchange.visibility() == ExchangeDefinition.Visibility.INTERNAL)
                .set("arguments", FieldJson.toJson(exchange.arguments().sorted()));
    }

    /** The arguments always name the type, as RabbitMQ 4's do, so that no vhost's default can change it. */
    public static ObjectNode queue(String vhost, QueueDefinition queue) {
        FieldTable arguments = queue.arguments()
                .with(QueueDefinition.TYPE_ARGUMENT, FieldValue.of(queue.type().toString()));
        return object().put("name", queue.name())
                .put("vhost", vhost)
                .put("durable", queue.durability() == Durability.DURABLE)
                .put("auto_delete", queue.lifetime() == Lifetime.AUTO_DELETE)
                .set("arguments", FieldJson.toJson(arguments.sorted()));
    }

    public static ObjectNode binding(String vhost, BindingDefinition binding) {
        return object().put("source", binding.source())
                .put("vhost", vhost)
                .put("destination", binding.destination())
                .put("destination_type", nameOf(binding.target()))
                .put("routing_key", binding.key().toString())
                .set("arguments", FieldJson.toJson(binding.arguments()));
    }

    static String nameOf(Enum<?> constant) {
        String name = constant.name().toLowerCase(Locale.ROOT);
        return constant instanceof User.Hashing ? "rabbit_password_hashing_" + name : name;
    }

    private static ArrayNode texts(List<String> texts) {
        ArrayNode array = JsonNodeFactory.instance.arrayNode();
        texts.forEach(array::add);
        return array;
    }

    private static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }
}
