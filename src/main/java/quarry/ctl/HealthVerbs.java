package quarry.ctl;

import static quarry.ctl.Verb.verb;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

final class HealthVerbs {
    private static final Duration STARTUP_TIMEOUT = Duration.ofMinutes(5);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(200);
    private static final String STARTUP_NOTE = "It gives up after --timeout, by default 300 seconds.";

    private HealthVerbs() {}

    static List<Verb> all() {
        return List.of(
                verb("status", "Shows a node's version, alarms, listeners and totals.")
                        .says("Status of node {node}")
                        .runs(HealthVerbs::status),
                verb("ping", "Fails unless the broker answers.").runs(call -> {
                    ping(call);
                    call.printer.result(Json.object().put("result", "ok"), "Ping succeeded");
                }),
                verb("await_startup", "Waits until the broker answers.")
                        .note(STARTUP_NOTE)
                        .runs(call -> await(call, () -> ping(call))),
                verb("wait [PID_FILE]", "Is await_startup, for scripts that name a process. That is not looked at.")
                        .note(STARTUP_NOTE)
                        .option("-P --pid PID", "Has no effect.")
                        .runs(call -> await(call, () -> ping(call))),
                verb("doctor", "Finds what drops or strands messages.")
                        .note("It looks at all virtual hosts unless --vhost is given, and exits with 78 if it finds"
                                + " an error. Warnings do not change the exit status.")
                        .runs(HealthVerbs::doctor),
                verb("list_feature_flags [COLUMN...]", "Lists the feature flags that the broker reports.")
                        .says("Listing feature flags")
                        .lists(
                                "feature-flags",
                                Columns.of("name state").optional("stability provided_by desc doc_url")));
    }

    /** Repeats the check for as long as it finds the broker unavailable. */
    static void await(Call call, Runnable check) {
        Duration timeout = call.timeout(STARTUP_TIMEOUT);
        Instant start = Instant.now();
        while (true) {
            try {
                check.run();
                return;
            } catch (Failure failure) {
                if (failure.exit != Exit.UNAVAILABLE && failure.exit != Exit.TIMEOUT) {
                    throw failure;
                }
                if (Duration.between(start, Instant.now()).compareTo(timeout) >= 0) {
                    throw Exit.TIMEOUT.because("gave up after %d s: %s".formatted(timeout.toSeconds(), failure.reason));
                }
            }
            Call.pause(POLL_INTERVAL);
        }
    }

    private static void ping(Call call) {
        call.api().get(call.route("overview"));
    }

    private static void status(Call call) {
        JsonNode overview = call.api().get(call.route("overview"));
        JsonNode node = call.api().get(call.route("nodes/{node}"));
        List<String> alarms = Stream.of("mem_alarm", "disk_free_alarm")
                .filter(alarm -> node.path(alarm).asBoolean())
                .toList();
        List<JsonNode> listeners = Json.elements(overview.path("listeners"))
                .filter(listener -> listener.path("node").asText().equals(call.node()))
                .toList();
        long uptimeSeconds = node.path("uptime").asLong() / 1000;

        ObjectNode status = Json.select(overview, "product_name", "product_version", "rabbitmq_version", "cluster_name")
                .put("node", call.node())
                .put("uptime", uptimeSeconds);
        status.setAll(Json.select(node, "mem_used", "mem_limit", "disk_free", "disk_free_limit"));
        status.set("alarms", Json.array(alarms));
        status.putArray("listeners").addAll(listeners);
        ObjectNode totals = status.putObject("totals");
        totals.setAll(Json.select(overview.path("object_totals"), "connections", "channels", "queues", "consumers"));
        totals.setAll(Json.select(overview.path("queue_totals"), "messages"));

        call.printer.result(
                status,
                "Product: " + text(status, "product_name") + " " + text(status, "product_version"),
                "RabbitMQ version: " + text(status, "rabbitmq_version"),
                "Node name: " + call.node(),
                "Cluster name: " + text(status, "cluster_name"),
                "Uptime (seconds): " + uptimeSeconds,
                "Memory: %s used, limit %s".formatted(mebibytes(node, "mem_used"), mebibytes(node, "mem_limit")),
                "Disk: %s free, limit %s".formatted(mebibytes(node, "disk_free"), mebibytes(node, "disk_free_limit")),
                "Alarms: " + (alarms.isEmpty() ? "(none)" : String.join(", ", alarms)),
                "Listeners: "
                        + String.join(
                                ", ",
                                listeners.stream().map(HealthVerbs::listener).toList()),
                "Totals: "
                        + String.join(
                                ", ",
                                totals.properties().stream()
                                        .map(total -> total.getValue().asText() + " " + total.getKey())
                                        .toList()));
    }

    private static String listener(JsonNode listener) {
        return "%s on %s port %s"
                .formatted(text(listener, "protocol"), text(listener, "ip_address"), text(listener, "port"));
    }

    private static String mebibytes(JsonNode object, String field) {
        return (object.path(field).asLong() >> 20) + " MiB";
    }

    private static String text(JsonNode object, String field) {
        return object.path(field).asText();
    }

    private static void doctor(Call call) {
        JsonNode findings = call.api().get(call.routeInAnyVhost("doctor"));
        Columns.of("severity kind vhost object_type name problem advice").print(call, Json.elements(findings));
        if (findings.isEmpty()) {
            call.printer.remark("Nothing found");
        }
        long errors = Json.elements(findings)
                .filter(finding -> text(finding, "severity").equals("error"))
                .count();
        if (errors > 0) {
            throw Exit.MISCONFIGURED.because("errors found: " + errors);
        }
    }
}
