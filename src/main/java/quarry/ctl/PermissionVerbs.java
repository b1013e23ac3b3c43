package quarry.ctl;

import static quarry.ctl.Verb.verb;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

final class PermissionVerbs {
    private static final String PERMISSIONS = "permissions/{vhost}/{user}";
    private static final String TOPIC_PERMISSIONS = "topic-permissions/{vhost}/{user}";
    private static final String PATTERNS_NOTE =
            "CONFIGURE, WRITE and READ are regular expressions for the names of queues and exchanges.";

    private PermissionVerbs() {}

    static List<Verb> all() {
        return List.of(
                verb("set_permissions USER CONFIGURE WRITE READ", "Sets what a user may do in a virtual host.")
                        .note(PATTERNS_NOTE)
                        .says("Setting permissions for user \"{user}\" in vhost \"{vhost}\"")
                        .runs(inVhost(call ->
                                call.api().put(call.route(PERMISSIONS), operands(call, "configure", "write", "read")))),
                verb(
                                "set_permissions_globally USER CONFIGURE WRITE READ",
                                "Sets what a user may do in every virtual host.")
                        .note(PATTERNS_NOTE)
                        .says("Setting permissions for user \"{user}\" in all virtual hosts")
                        .runs(ofUser(PermissionVerbs::setGlobally)),
                verb("clear_permissions USER", "Shuts a user out of a virtual host.")
                        .says("Clearing permissions for user \"{user}\" in vhost \"{vhost}\"")
                        .runs(inVhost(call -> call.api().deleteIfPresent(call.route(PERMISSIONS)))),
                verb("list_permissions", "Lists who may do what in a virtual host.")
                        .says("Listing permissions for vhost \"{vhost}\"")
                        .lists("vhosts/{vhost}/permissions", Columns.of("user configure write read")),
                verb("list_user_permissions USER", "Lists what a user may do in each virtual host.")
                        .says("Listing permissions for user \"{user}\"")
                        .runs(ofUser(call ->
                                Columns.of("vhost configure write read").print(call, "users/{user}/permissions"))),
                verb("set_topic_permissions USER EXCHANGE WRITE READ", "Limits a user's keys on a topic exchange.")
                        .note("WRITE and READ are regular expressions for the keys to publish and to bind with.")
                        .says("Setting topic permissions on \"{exchange}\" for user \"{user}\" in vhost \"{vhost}\"")
                        .runs(inVhost(call -> call.api()
                                .put(call.route(TOPIC_PERMISSIONS), operands(call, "exchange", "write", "read")))),
                verb(
                                "clear_topic_permissions USER [EXCHANGE]",
                                "Lifts a user's limits on one topic exchange, or on all.")
                        .says("Clearing topic permissions for user \"{user}\" in vhost \"{vhost}\"")
                        .runs(inVhost(call -> call.api()
                                .deleteIfPresent(call.route(
                                        TOPIC_PERMISSIONS + (call.arguments.has("EXCHANGE") ? "/{exchange}" : ""))))),
                verb("list_topic_permissions", "Lists the topic permissions in a virtual host.")
                        .says("Listing topic permissions for vhost \"{vhost}\"")
                        .lists("vhosts/{vhost}/topic-permissions", Columns.of("user exchange write read")),
                verb("list_user_topic_permissions USER", "Lists a user's topic permissions.")
                        .says("Listing topic permissions for user \"{user}\"")
                        .runs(ofUser(call -> Columns.of("vhost exchange write read")
                                .print(call, "users/{user}/topic-permissions"))));
    }

    private static Consumer<Call> ofUser(Consumer<Call> action) {
        return call -> {
            UserVerbs.existing(call);
            action.accept(call);
        };
    }

    /** The API's own refusal does not say whether it is the user or the vhost that is missing. */
    private static Consumer<Call> inVhost(Consumer<Call> action) {
        return ofUser(call -> {
            call.api().get(call.route(VhostVerbs.VHOST));
            action.accept(call);
        });
    }

    private static void setGlobally(Call call) {
        for (JsonNode vhost : call.api().get(call.route("vhosts"))) {
            Route route = call.route("permissions")
                    .named("vhost", vhost.path("name").asText())
                    .named("user", call.arguments.get("USER"));
            call.api().put(route, operands(call, "configure", "write", "read"));
        }
    }

    private static ObjectNode operands(Call call, String... fields) {
        ObjectNode body = Json.object();
        for (String field : fields) {
            body.put(field, call.arguments.get(field.toUpperCase(Locale.ROOT)));
        }
        return body;
    }
}
