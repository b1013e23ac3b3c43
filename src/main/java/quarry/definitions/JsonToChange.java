package quarry.definitions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static quarry.message.BrokerException.preconditionFailed;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import quarry.message.BrokerException;
import quarry.message.FieldTable;
import quarry.message.FieldValue;
import quarry.message.ReplyCode;
import quarry.message.ShortString;
import quarry.queue.QueueType;
import quarry.topology.BindingDefinition;
import quarry.topology.Change;
import quarry.topology.DeclaredQueue;
import quarry.topology.Directory;
import quarry.topology.Durability;
import quarry.topology.ExchangeDefinition;
import quarry.topology.ExchangeDefinition.Visibility;
import quarry.topology.GlobalParameters;
import quarry.topology.Lifetime;
import quarry.topology.Limit;
import quarry.topology.NamePattern;
import quarry.topology.Permission;
import quarry.topology.Policy;
import quarry.topology.QueueDefinition;
import quarry.topology.Schema;
import quarry.topology.TopicPermission;
import quarry.topology.User;
import quarry.topology.VhostDefinition;

/**
 * Reads RabbitMQ's JSON for one definition. The caller names the thing, from a path or from other fields. A refusal is
 * a {@link BrokerException}, with {@link ReplyCode#NOT_IMPLEMENTED} for what RabbitMQ would run and Quarry does not.
 */
public final class JsonToChange {
    /** Those of streams, federation and sharding. */
    private static final Pattern FOREIGN_POLICY_KEY =
            Pattern.compile("max-age|initial-cluster-size|(stream|federation)-.*|shards-per-node|routing-key");

    /** RabbitMQ refuses these from an operator, so an export with them would not load there. */
    private static final Pattern USERS_POLICY_KEY =
            Pattern.compile("dead-letter-.*|alternate-exchange|consumer-timeout|queue-mode|queue-leader-locator");

    private JsonToChange() {}

    /** As on RabbitMQ, what is not mentioned is reset, except for tracing. */
    public static Change.PutVhost vhost(String name, JsonFields fields, Schema<?> schema) {
        JsonFields metadata = fields.object("metadata");
        if (fields.flag("protected_from_deletion", metadata.flag("protected_from_deletion", false))) {
            throw unsupported("protection from deletion is not supported");
        }
        Directory<?> existing = schema.findVhost(name);
        List<String> tags = metadata.findWords("tags").orElse(List.of());
        String queueType = metadata.text("default_queue_type", "classic");
        return new Change.PutVhost(new VhostDefinition(
                name,
                fields.text("description", metadata.text("description", "")),
                fields.findWords("tags").orElse(tags),
                queueType(fields.text("default_queue_type", fields.text("defaultqueuetype", queueType))),
                fields.flag("tracing", existing != null && existing.definition().tracing())));
    }

    /** RabbitMQ also writes its module's name, and "undefined" where none was chosen. */
    static QueueType queueType(String name) {
        return switch (name) {
            case "classic", "rabbit_classic_queue", "undefined", "" -> QueueType.CLASSIC;
            case "quorum", "rabbit_quorum_queue" -> QueueType.QUORUM;
            case "stream", "rabbit_stream_queue" -> throw unsupported("streams are not supported");
            default -> throw preconditionFailed("unsupported queue type '" + name + "'");
        };
    }

    /** As on RabbitMQ, a user given neither a password nor a hash has none afterwards. Tags that are not given stay. */
    public static Change.PutUser user(String name, JsonFields fields, Schema<?> schema) {
        User existing = schema.accounts().findUser(name);
        List<String> tags = fields.findWords("tags").orElse(existing == null ? List.of() : existing.tags());
        User.Hashing hashing = fields.choice("hashing_algorithm", User.Hashing.SHA256);
        String hash = fields.text("password_hash", "");
        String password = fields.text("password", "");
        if (password.isEmpty()) {
            return new Change.PutUser(new User(name, hash, hashing, tags));
        }
        if (!hash.isEmpty()) {
            throw preconditionFailed("'password' and 'password_hash' cannot both be given");
        }
        return new Change.PutUser(withPassword(name, password, tags, existing));
    }

    /** A new salt for the same password would count as a change of password. */
    private static User withPassword(String name, String password, List<String> tags, @Nullable User existing) {
        return existing != null && existing.hasPassword(password.getBytes(UTF_8))
                ? new User(name, existing.passwordHash(), existing.hashing(), tags)
                : User.withPassword(name, password, tags);
    }

    /** Sets those that the object names, such as {@code {"max-queues": 10}}. */
    public static List<Change> vhostLimits(String vhost, JsonFields limits) {
        return limits(vhost, limits, DefinitionJson.VHOST_LIMITS);
    }

    public static List<Change> userLimits(String user, JsonFields limits) {
        return limits(user, limits, DefinitionJson.USER_LIMITS);
    }

    private static List<Change> limits(String subject, JsonFields limits, List<Limit> known) {
        List<Change> changes = new ArrayList<>();
        for (String key : limits.names()) {
            Limit limit = known.stream()
                    .filter(candidate -> candidate.key().equals(key))
                    .findAny()
                    .orElseThrow(() -> JsonFields.invalid(
                            key,
                            "is not one of the limits "
                                    + known.stream().map(Limit::key).toList()));
            changes.add(new Change.SetLimit(limit, subject, limits.integer(key)));
        }
        return changes;
    }

    public static Change.PutPermission permission(String vhost, String user, JsonFields fields) {
        return new Change.PutPermission(new Permission(
                vhost,
                user,
                new NamePattern(fields.text("configure")),
                new NamePattern(fields.text("write")),
                new NamePattern(fields.text("read"))));
    }

    public static Change.PutTopicPermission topicPermission(String vhost, String user, JsonFields fields) {
        return new Change.PutTopicPermission(
                new TopicPermission(vhost, user, fields.name("exchange"), fields.text("write"), fields.text("read")));
    }

    public static Change.PutPolicy policy(String vhost, Policy.Kind kind, String name, JsonFields fields) {
        if (fields.text("apply-to", "").equals("streams")) {
            throw unsupported("streams are not supported");
        }
        FieldTable definition = fields.table("definition");
        if (definition.isEmpty()) {
            throw JsonFields.invalid("definition", "is missing or empty");
        }
        for (FieldTable.Entry entry : definition.entries()) {
            String key = entry.name().toString();
            if (FOREIGN_POLICY_KEY.matcher(key).matches()) {
                throw unsupported("the policy key '" + key + "' is not supported");
            }
            if (kind == Policy.Kind.OPERATOR && USERS_POLICY_KEY.matcher(key).matches()) {
                throw JsonFields.invalid(key, "cannot be set by an operator policy");
            }
        }
        Policy.Scope scope = fields.choice("apply-to", Policy.Scope.ALL);
        NamePattern pattern = new NamePattern(fields.text("pattern"));
        return new Change.PutPolicy(
                vhost, new Policy(kind, name, pattern, scope, fields.integer("priority", 0), definition));
    }

    /** RabbitMQ keeps a vhost's limits and its operator policies as parameters. Quarry has no other components. */
    public static List<Change> parameter(String vhost, String component, String name, JsonFields fields) {
        return switch (component) {
            case DefinitionJson.OPERATOR_POLICY ->
                List.of(policy(vhost, Policy.Kind.OPERATOR, name, fields.object("value")));
            case DefinitionJson.LIMITS_COMPONENT -> {
                JsonFields value = fields.object("value");
                // The parameter is the whole set, so what it leaves out is lifted.
                List<Change> changes = vhostLimits(vhost, value);
                DefinitionJson.VHOST_LIMITS.stream()
                        .filter(limit -> value.find(limit.key()).isEmpty())
                        .forEach(limit -> changes.add(new Change.SetLimit(limit, vhost, -1)));
                yield changes;
            }
            case "shovel" -> throw unsupported("shovels are not supported");
            case "federation-upstream", "federation-upstream-set" -> throw unsupported("federation is not supported");
            default -> throw unsupported("the component '" + component + "' is not supported");
        };
    }

    public static Change.PutGlobalParameter globalParameter(String name, JsonFields fields) {
        if (GlobalParameters.isInternal(name)) {
            throw preconditionFailed("the name '" + name + "' is reserved");
        }
        FieldValue value = name.equals("cluster_name") ? FieldValue.of(fields.text("value")) : fields.value("value");
        return new Change.PutGlobalParameter(name, value);
    }

    /** The fallback is for a missing {@code durable}: RabbitMQ's imports assume durable, and its other routes not. */
    public static Change.DeclareExchange exchange(
            String vhost, String name, JsonFields fields, Durability fallback, Schema<?> schema) {
        return new Change.DeclareExchange(
                vhost,
                new ExchangeDefinition(
                        name,
                        exchangeType(fields.text("type", "direct"), schema),
                        durability(fields, fallback),
                        lifetime(fields),
                        fields.flag("internal", false) ? Visibility.INTERNAL : Visibility.PUBLIC,
                        fields.table("arguments")));
    }

    private static String exchangeType(String name, Schema<?> schema) {
        try {
            schema.exchangeTypes().checkKnown(name);
            return name;
        } catch (BrokerException unknown) {
            throw unsupported(unknown.reason());
        }
    }

    /** The fallback is as for an exchange. */
    public static Change.DeclareQueue queue(String vhost, String name, JsonFields fields, Durability fallback) {
        FieldTable arguments = fields.table("arguments");
        // People write the type as a field, where RabbitMQ's lists show it.
        Optional<QueueType> asField = fields.findText("type").map(JsonToChange::queueType);
        Optional<QueueType> asArgument = Optional.ofNullable(arguments.get(QueueDefinition.TYPE_ARGUMENT))
                .map(type -> queueType(type.toString()));
        if (asField.isPresent() && asArgument.isPresent() && !asField.equals(asArgument)) {
            throw JsonFields.invalid("type", "contradicts the argument '" + QueueDefinition.TYPE_ARGUMENT + "'");
        }
        QueueDefinition queue = new QueueDefinition(
                name,
                durability(fields, fallback),
                lifetime(fields),
                QueueDefinition.Ownership.SHARED,
                asArgument
                        .or(() -> asField)
                        .map(type -> withType(arguments, type))
                        .orElse(arguments));
        return new Change.DeclareQueue(vhost, queue, DeclaredQueue.NOBODY);
    }

    private static FieldTable withType(FieldTable arguments, QueueType type) {
        return arguments.with(QueueDefinition.TYPE_ARGUMENT, FieldValue.of(type.toString()));
    }

    private static Durability durability(JsonFields fields, Durability fallback) {
        return fields.flag("durable", fallback == Durability.DURABLE) ? Durability.DURABLE : Durability.TRANSIENT;
    }

    private static Lifetime lifetime(JsonFields fields) {
        return fields.flag("auto_delete", false) ? Lifetime.AUTO_DELETE : Lifetime.UNTIL_DELETED;
    }

    public static Change.Bind binding(
            String vhost, String source, BindingDefinition.Target target, String destination, JsonFields fields) {
        ShortString key = ShortString.of(fields.name("routing_key", ""));
        return new Change.Bind(
                vhost,
                new BindingDefinition(source, target, destination, key, fields.table("arguments")),
                DeclaredQueue.NOBODY);
    }

    static BrokerException unsupported(String reason) {
        return new BrokerException(ReplyCode.NOT_IMPLEMENTED, reason);
    }
}
