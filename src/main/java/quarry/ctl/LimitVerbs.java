package quarry.ctl;

import static quarry.ctl.Verb.verb;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;

final class LimitVerbs {
    /** What has limits, and which. */
    private record Holder(String kind, List<String> limits) {
        String collection() {
            return kind + "-limits";
        }

        Route route(Call call) {
            return call.route(collection() + "/{" + kind + "}");
        }

        String note() {
            return "DEFINITION is a JSON object with " + String.join(" or ", limits)
                    + ". A negative value is no limit.";
        }
    }

    private static final Holder VHOST = new Holder("vhost", List.of("max-connections", "max-queues"));
    private static final Holder USER = new Holder("user", List.of("max-connections", "max-channels"));

    private LimitVerbs() {}

    static List<Verb> all() {
        return List.of(
                verb("set_vhost_limits DEFINITION", "Replaces a virtual host's limits.")
                        .note(VHOST.note())
                        .says("Setting vhost limits to \"{definition}\" for vhost \"{vhost}\"")
                        .runs(call -> replaceVhostLimits(call, definition(call, VHOST))),
                verb("clear_vhost_limits", "Removes a virtual host's limits.")
                        .says("Clearing vhost \"{vhost}\" limits")
                        .runs(call -> replaceVhostLimits(call, Json.object())),
                verb("list_vhost_limits", "Shows a virtual host's limits.")
                        .option("--global", "List those of every virtual host.")
                        .runs(call -> list(call, VHOST)),
                verb("set_user_limits USER DEFINITION", "Sets the given limits of a user, and keeps the others.")
                        .note(USER.note())
                        .says("Setting user limits to \"{definition}\" for user \"{user}\"")
                        .runs(call -> {
                            JsonNode limits = definition(call, USER);
                            UserVerbs.existing(call);
                            set(call, USER, limits);
                        }),
                verb("clear_user_limits USER LIMIT", "Removes one of a user's limits, or all.")
                        .note("LIMIT is max-connections, max-channels or all.")
                        .says("Clearing \"{limit}\" limit for user \"{user}\"")
                        .runs(LimitVerbs::clearUserLimits),
                verb("list_user_limits", "Shows a user's limits.")
                        .option("--user USER", "The user.")
                        .option("--global", "List those of every user.")
                        .runs(call -> list(call, USER)));
    }

    /** The API sets one limit at a time, so all are checked before the first is sent. */
    private static JsonNode definition(Call call, Holder holder) {
        JsonNode limits = call.arguments.jsonObject("DEFINITION");
        for (Map.Entry<String, JsonNode> limit : limits.properties()) {
            if (!holder.limits().contains(limit.getKey())) {
                throw Exit.BAD_DATA.because("a %s has no limit '%s', only %s"
                        .formatted(holder.kind(), limit.getKey(), String.join(" and ", holder.limits())));
            }
            if (!limit.getValue().isIntegralNumber() || !limit.getValue().canConvertToInt()) {
                throw Exit.BAD_DATA.because(limit.getKey() + " must be a whole number of 32 bits");
            }
        }
        return limits;
    }

    private static void replaceVhostLimits(Call call, JsonNode limits) {
        call.api().get(call.route(VhostVerbs.VHOST));
        set(call, VHOST, limits);
        clear(
                call,
                VHOST,
                VHOST.limits().stream().filter(name -> !limits.has(name)).toList());
    }

    private static void clearUserLimits(Call call) {
        String limit = call.arguments
                .choice("LIMIT", List.of("max-connections", "max-channels", "all"))
                .orElseThrow();
        UserVerbs.existing(call);
        clear(call, USER, limit.equals("all") ? USER.limits() : List.of(limit));
    }

    private static void set(Call call, Holder holder, JsonNode limits) {
        for (Map.Entry<String, JsonNode> limit : limits.properties()) {
            call.api()
                    .put(holder.route(call).then(limit.getKey()), Json.object().set("value", limit.getValue()));
        }
    }

    private static void clear(Call call, Holder holder, List<String> names) {
        names.forEach(name -> call.api().deleteIfPresent(holder.route(call).then(name)));
    }

    private static void list(Call call, Holder holder) {
        if (call.arguments.has("--global")) {
            call.announce("Listing limits for all " + holder.kind() + "s");
            Columns.of(holder.kind() + " limits")
                    .from("limits", "value")
                    .asJsonText("limits")
                    .print(call, holder.collection());
            return;
        }
        call.announce("Listing limits for %s \"{%1$s}\"".formatted(holder.kind()));
        JsonNode found = call.api().get(holder.route(call)).at("/0/value");
        String limits = found.isObject() ? Json.write(found) : "{}";
        call.printer.result(Json.object().put("result", "ok").put("value", limits), limits);
    }
}
