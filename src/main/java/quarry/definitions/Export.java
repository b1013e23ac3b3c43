package quarry.definitions;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import quarry.broker.Product;
import quarry.topology.Accounts;
import quarry.topology.Directory;
import quarry.topology.Permission;
import quarry.topology.Schema;
import quarry.topology.TopicPermission;
import quarry.topology.User;

/**
 * Writes the definitions in RabbitMQ's shape, sorted so that two exports can be compared. Changes go on meanwhile, so
 * an entry is written only if those that it needs were.
 */
public final class Export {
    private final Schema<?> schema;
    private final JsonGenerator json;

    private Export(Schema<?> schema, JsonGenerator json) {
        this.schema = schema;
        this.json = json;
    }

    public static byte[] ofBroker(Schema<?> schema, Format format) {
        return format.write(json -> new Export(schema, json).writeBroker());
    }

    /** Its entries name no vhost, so it can be imported into any. */
    public static byte[] ofVhost(Directory<?> vhost, Schema<?> schema, Format format) {
        return format.write(json -> new Export(schema, json).writeVhost(vhost));
    }

    private void writeBroker() throws IOException {
        List<VhostContents> vhosts =
                schema.vhosts().stream().map(VhostContents::new).toList();
        writePreamble("cluster");
        json.writeStringField("original_cluster_name", schema.parameters().clusterName());
        write(
                Section.VHOSTS,
                vhosts.stream()
                        .map(contents -> DefinitionJson.vhost(contents.vhost().definition())));
        writeAccounts(vhosts.stream().map(contents -> contents.vhost().name()).collect(toSet()));
        write(Section.GLOBAL_PARAMETERS, DefinitionJson.globalParameters(schema).stream());
        writeContents(vhosts, entry -> entry);
    }

    private void writeVhost(Directory<?> vhost) throws IOException {
        writePreamble("single_virtual_host");
        json.writeStringField("original_vhost_name", vhost.name());
        json.writeStringField("description", vhost.definition().description());
        json.writePOJOField("metadata", DefinitionJson.vhost(vhost.definition()).get("metadata"));
        writeContents(List.of(new VhostContents(vhost)), entry -> entry.without("vhost"));
    }

    private void writePreamble(String scope) throws IOException {
        json.writeStringField("rabbit_version", Product.RABBITMQ_VERSION);
        json.writeStringField("rabbitmq_version", Product.RABBITMQ_VERSION);
        json.writeStringField("product_name", Product.NAME);
        json.writeStringField("product_version", Product.VERSION);
        json.writeStringField("rabbitmq_definition_format", scope);
    }

    private void writeAccounts(Set<String> vhosts) throws IOException {
        Accounts accounts = schema.accounts();
        List<User> users =
                accounts.users().stream().sorted(comparing(User::name)).toList();
        Set<String> names = users.stream().map(User::name).collect(toSet());
        write(Section.USERS, users.stream().map(user -> DefinitionJson.user(user, schema.limits())));
        write(
                Section.PERMISSIONS,
                accounts.permissions().stream()
                        .filter(granted -> vhosts.contains(granted.vhost()) && names.contains(granted.user()))
                        .sorted(comparing(Permission::vhost).thenComparing(Permission::user))
                        .map(DefinitionJson::permission));
        write(
                Section.TOPIC_PERMISSIONS,
                accounts.topicPermissions().stream()
                        .filter(granted -> vhosts.contains(granted.vhost()) && names.contains(granted.user()))
                        .sorted(comparing(TopicPermission::vhost)
                                .thenComparing(TopicPermission::user)
                                .thenComparing(TopicPermission::exchange))
                        .map(DefinitionJson::topicPermission));
    }

    private void writeContents(List<VhostContents> vhosts, UnaryOperator<ObjectNode> finish) throws IOException {
        write(
                Section.PARAMETERS,
                vhosts.stream()
                        .flatMap(vhost -> vhost.parameters(schema.limits()))
                        .map(finish));
        write(Section.POLICIES, vhosts.stream().flatMap(VhostContents::policies).map(finish));
        write(
                Section.EXCHANGES,
                vhosts.stream().flatMap(VhostContents::exchanges).map(finish));
        write(Section.QUEUES, vhosts.stream().flatMap(VhostContents::queues).map(finish));
        write(Section.BINDINGS, vhosts.stream().flatMap(VhostContents::bindings).map(finish));
    }

    private void write(Section section, Stream<ObjectNode> entries) throws IOException {
        json.writeArrayFieldStart(section.key());
        // An iterator over a flat-mapped stream would hold a whole vhost's entries at once.
        entries.forEach(entry -> {
            try {
                json.writeTree(entry);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        json.writeEndArray();
    }
}
