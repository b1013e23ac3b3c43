package quarry.ctl;

import static quarry.ctl.Verb.verb;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.stream.Stream;

final class VhostVerbs {
    static final String VHOST = "vhosts/{vhost}";

    private VhostVerbs() {}

    static List<Verb> all() {
        return List.of(
                withMetadata(verb("add_vhost VHOST", "Creates a virtual host, unless it exists."))
                        .says("Adding vhost \"{vhost}\"")
                        .runs(call ->
                                put(call, call.api().find(call.route(VHOST)).orElse(Json.object()), metadata(call))),
                withMetadata(verb("update_vhost_metadata VHOST", "Changes what is given, and keeps the rest."))
                        .says("Updating metadata of vhost \"{vhost}\"")
                        .runs(call -> update(call, metadata(call))),
                verb("set_vhost_tags VHOST [TAG...]", "Replaces a virtual host's tags.")
                        .says("Setting tags for virtual host \"{vhost}\"")
                        .runs(call -> update(call, Json.object().set("tags", tags(call.arguments.all("TAG"))))),
                verb("delete_vhost VHOST", "Deletes a virtual host with all that is in it.")
                        .says("Deleting vhost \"{vhost}\"")
                        .deletes(VHOST),
                verb("list_vhosts [COLUMN...]", "Lists virtual hosts.")
                        .says("Listing vhosts")
                        .lists(
                                "vhosts",
                                Columns.of("name")
                                        .optional("tracing description tags default_queue_type cluster_state")
                                        .optional("protected_from_deletion")),
                verb("trace_on", "Copies a virtual host's traffic to amq.rabbitmq.trace.")
                        .says("Starting tracing for vhost \"{vhost}\"")
                        .runs(call -> update(call, Json.object().put("tracing", true))),
                verb("trace_off", "Stops the tracing of a virtual host.")
                        .says("Stopping tracing for vhost \"{vhost}\"")
                        .runs(call -> update(call, Json.object().put("tracing", false))));
    }

    /** Tags may be given one by one or with commas between them. */
    static JsonNode tags(List<String> given) {
        return Json.array(given.stream()
                .flatMap(tags -> Stream.of(tags.split(",")))
                .map(String::strip)
                .filter(tag -> !tag.isEmpty())
                .toList());
    }

    private static Verb.Builder withMetadata(Verb.Builder verb) {
        return verb.option("--description TEXT", "What the virtual host is for.")
                .option("--tags TAGS", "Tags, with commas between them.")
                .option("--default-queue-type TYPE", "classic or quorum, for queues declared without a type.");
    }

    private static ObjectNode metadata(Call call) {
        ObjectNode given = Json.object();
        call.arguments.find("--description").ifPresent(text -> given.put("description", text));
        call.arguments.find("--tags").ifPresent(tags -> given.set("tags", tags(List.of(tags))));
        call.arguments.find("--default-queue-type").ifPresent(type -> given.put("default_queue_type", type));
        return given;
    }

    private static void update(Call call, ObjectNode changes) {
        put(call, call.api().get(call.route(VHOST)), changes);
    }

    /** The API resets what a request leaves out. */
    private static void put(Call call, JsonNode present, ObjectNode changes) {
        ObjectNode vhost = Json.select(present, "description", "tags", "default_queue_type", "tracing");
        if (vhost.path("default_queue_type").asText().equals("undefined")) {
            vhost.remove("default_queue_type");
        }
        call.api().put(call.route(VHOST), vhost.setAll(changes));
    }
}
