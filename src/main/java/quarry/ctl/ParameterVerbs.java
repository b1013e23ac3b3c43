package quarry.ctl;

import static quarry.ctl.Verb.verb;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;

/** Policies, operator policies, and parameters of a vhost or of the whole broker. */
final class ParameterVerbs {
    private static final String PARAMETER = "parameters/{component}/{vhost}/{parameter}";
    private static final String GLOBAL_PARAMETER = "global-parameters/{parameter}";

    private ParameterVerbs() {}

    static List<Verb> all() {
        List<Verb> verbs = new ArrayList<>(policyVerbs("", "all"));
        verbs.addAll(policyVerbs("operator ", "queues"));
        verbs.addAll(List.of(
                verb("set_parameter COMPONENT PARAMETER VALUE", "Sets a parameter of a virtual host to a JSON value.")
                        .says("Setting runtime parameter \"{parameter}\" for component \"{component}\""
                                + " in vhost \"{vhost}\"")
                        .runs(call -> setValue(call, PARAMETER)),
                verb("clear_parameter COMPONENT PARAMETER", "Removes a parameter of a virtual host.")
                        .says("Clearing runtime parameter \"{parameter}\" for component \"{component}\""
                                + " on vhost \"{vhost}\"")
                        .deletes(PARAMETER),
                verb("list_parameters", "Lists a virtual host's parameters.")
                        .says("Listing runtime parameters for vhost \"{vhost}\"")
                        .runs(ParameterVerbs::listParameters),
                verb("set_global_parameter PARAMETER VALUE", "Sets a parameter of the whole broker to a JSON value.")
                        .says("Setting global runtime parameter \"{parameter}\"")
                        .runs(call -> setValue(call, GLOBAL_PARAMETER)),
                verb("clear_global_parameter PARAMETER", "Removes a parameter of the whole broker.")
                        .says("Clearing global runtime parameter \"{parameter}\"")
                        .deletes(GLOBAL_PARAMETER),
                verb("list_global_parameters", "Lists the parameters of the whole broker.")
                        .says("Listing global runtime parameters")
                        .lists("global-parameters", Columns.of("name value").asJsonText("value"))));
        return verbs;
    }

    /** @param kind nothing, or "operator " */
    private static List<Verb> policyVerbs(String kind, String appliesTo) {
        String infix = kind.replace(' ', '_');
        String policies = kind.replace(' ', '-') + "policies/{vhost}";
        return List.of(
                verb("set_" + infix + "policy POLICY PATTERN DEFINITION", "Creates or replaces one " + kind + "policy.")
                        .note("It applies the JSON object DEFINITION to the names that match the regular expression"
                                + " PATTERN.")
                        .option("--priority NUMBER", "Of those that match, the highest applies (default: 0).")
                        .option(
                                "--apply-to KIND",
                                "all, exchanges, queues, classic_queues or quorum_queues (default: " + appliesTo + ").")
                        .says("Setting " + kind + "policy \"{policy}\" for pattern \"{pattern}\" to \"{definition}\""
                                + " for vhost \"{vhost}\"")
                        .runs(call -> call.api().put(call.route(policies + "/{policy}"), policy(call, appliesTo))),
                verb("clear_" + infix + "policy POLICY", "Removes one " + kind + "policy.")
                        .says("Clearing " + kind + "policy \"{policy}\" on vhost \"{vhost}\"")
                        .deletes(policies + "/{policy}"),
                verb("list_" + infix + "policies", "Lists a virtual host's " + kind + "policies.")
                        .says("Listing " + kind + "policies for vhost \"{vhost}\"")
                        .lists(
                                policies,
                                Columns.of("vhost name pattern apply-to definition priority")
                                        .asJsonText("definition")));
    }

    private static ObjectNode policy(Call call, String appliesTo) {
        return Json.object()
                .put("pattern", call.arguments.get("PATTERN"))
                .put(
                        "priority",
                        call.arguments.number("--priority", Integer.MIN_VALUE).orElse(0L))
                .put("apply-to", call.arguments.find("--apply-to").orElse(appliesTo))
                .set("definition", call.arguments.jsonObject("DEFINITION"));
    }

    private static void setValue(Call call, String route) {
        call.api().put(call.route(route), Json.object().set("value", call.arguments.json("VALUE")));
    }

    /** The API lists parameters by component, not by vhost. */
    private static void listParameters(Call call) {
        call.api().get(call.route("policies/{vhost}")); // Fails for an unknown vhost, and needs no further tag.
        JsonNode parameters = call.api().get(call.route("parameters"));
        Columns.of("component name value")
                .asJsonText("value")
                .print(
                        call,
                        Json.elements(parameters)
                                .filter(parameter ->
                                        parameter.path("vhost").asText().equals(call.vhost())));
    }
}
