package quarry.ctl;

import static quarry.ctl.Verb.verb;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;

final class QueueVerbs {
    static final String QUEUE = "queues/{vhost}/{queue}";

    private QueueVerbs() {}

    static List<Verb> all() {
        Columns queues = Columns.of("name messages")
                .optional("""
                        arguments auto_delete consumer_capacity consumer_utilisation consumers disk_reads disk_writes
                        durable effective_policy_definition exclusive exclusive_consumer_pid exclusive_consumer_tag
                        head_message_timestamp leader members memory message_bytes message_bytes_persistent
                        message_bytes_ram message_bytes_ready message_bytes_unacknowledged messages_persistent
                        messages_ram messages_ready messages_ready_ram messages_unacknowledged
                        messages_unacknowledged_ram node online operator_policy paused policy state type""")
                .from("pid", "node")
                .from("owner_pid", "owner_pid_details/name");
        return List.of(
                verb("list_queues [COLUMN...]", "Lists a virtual host's queues.")
                        .describes(queues)
                        .option("--online", "Those that are running.")
                        .option("--offline", "Those that are not.")
                        .option("--local", "Those that the node leads.")
                        .runs(call -> listQueues(call, queues)),
                verb("list_exchanges [COLUMN...]", "Lists a virtual host's exchanges.")
                        .says("Listing exchanges for vhost {vhost}")
                        .lists(
                                "exchanges/{vhost}",
                                Columns.of("name type").optional("durable auto_delete internal arguments policy")),
                verb("list_bindings [COLUMN...]", "Lists a virtual host's bindings.")
                        .says("Listing bindings for vhost {vhost}")
                        .lists(
                                "bindings/{vhost}",
                                Columns.of("source_name source_kind destination_name destination_kind routing_key"
                                                + " arguments")
                                        .from("source_name", "source")
                                        .converted("source_kind", none -> new TextNode("exchange"))
                                        .from("destination_name", "destination")
                                        .from("destination_kind", "destination_type")),
                verb("purge_queue QUEUE", "Discards a queue's ready messages.")
                        .says("Purging queue '{queue}' in vhost '{vhost}'")
                        .deletes(QUEUE + "/contents"),
                verb("delete_queue QUEUE", "Deletes a queue with its messages.")
                        .option("-e --if-empty", "Only if it has no messages.")
                        .option("-u --if-unused", "Only if it has no consumers.")
                        .says("Deleting queue '{queue}' on vhost '{vhost}'")
                        .runs(call -> call.api()
                                .delete(call.route(QUEUE)
                                        .query("if-empty", call.arguments.has("--if-empty"))
                                        .query("if-unused", call.arguments.has("--if-unused")))),
                verb("pause_queue QUEUE", "Stops a queue's deliveries. It still takes messages.")
                        .says("Pausing queue '{queue}' in vhost '{vhost}'")
                        .runs(call -> call.api().put(call.route(QUEUE + "/pause"), Json.object())),
                verb("resume_queue QUEUE", "Lets a paused queue deliver again.")
                        .says("Resuming queue '{queue}' in vhost '{vhost}'")
                        .deletes(QUEUE + "/pause"));
    }

    private static void listQueues(Call call, Columns columns) {
        Route route = columns.narrow(call, call.route("queues/{vhost}"), "state", "node");
        // Scripts skip rabbitmqctl's two lines by their number.
        Duration timeout = call.timeout(Call.DEFAULT_TIMEOUT);
        call.announce("Timeout: " + timeout.toSeconds() + ".0 seconds");
        call.announce("Listing queues for vhost {vhost}");
        columns.print(call, Json.elements(call.api().get(route)).filter(wanted(call)));
    }

    private static Predicate<JsonNode> wanted(Call call) {
        boolean online = call.arguments.has("--online");
        boolean offline = call.arguments.has("--offline");
        boolean local = call.arguments.has("--local");
        if (!online && !offline && !local) {
            return queue -> true;
        }
        return queue -> {
            boolean down = queue.path("state").asText().equals("down");
            return (down ? offline : online)
                    || (local && queue.path("node").asText().equals(call.node()));
        };
    }
}
