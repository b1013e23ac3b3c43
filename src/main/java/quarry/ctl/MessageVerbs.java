package quarry.ctl;

import static quarry.ctl.QueueVerbs.QUEUE;
import static quarry.ctl.Verb.verb;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

final class MessageVerbs {
    private static final long PAGE_MESSAGES = 20;
    private static final long BULK_PAGE_MESSAGES = 500;

    /** A portion doubles while it takes less than the time, so each request ends well within the timeout. */
    private static final long FIRST_PORTION_MESSAGES = 500;

    private static final Duration QUICK_PORTION = Duration.ofMillis(500);
    private static final long MAX_PORTION_MESSAGES = 64_000;

    private MessageVerbs() {}

    static List<Verb> all() {
        Columns messages = Columns.of("state exchange routing_key payload_bytes payload_encoding payload")
                .optional("redelivered properties")
                .from("headers", "properties/headers")
                .from("message_id", "properties/message_id");
        return List.of(
                verb("browse_queue QUEUE [COLUMN...]", "Shows a queue's messages without taking or marking them.")
                        .describes(messages)
                        .note("If there is another page, its cursor goes to standard error.")
                        .option("--count COUNT", "The messages on a page (default: " + PAGE_MESSAGES + ").")
                        .option("--cursor CURSOR", "Go on after an earlier page.")
                        .option("--offset COUNT", "Skip so many messages.")
                        .option("--all", "Show every page.")
                        .option("--truncate BYTES", "Show no more of each payload.")
                        .option("--encoding ENCODING", "auto, which shows UTF-8 as text (the default), or base64.")
                        .runs(call -> browse(call, messages)),
                verb("move_messages QUEUE DESTINATION", "Moves a queue's ready messages to another queue.")
                        .option("--count COUNT", "Move no more than so many.")
                        .says("Moving messages from queue '{queue}' to '{destination}' in vhost '{vhost}'")
                        .runs(call -> transfer(
                                call, "move", Json.object().put("destination", call.arguments.get("DESTINATION")))),
                verb("redrive_queue QUEUE", "Moves dead letters back to the queues that they came from.")
                        .option("--count COUNT", "Move no more than so many.")
                        .says("Redriving queue '{queue}' in vhost '{vhost}'")
                        .runs(call -> transfer(call, "redrive", Json.object())),
                verb("explain_route EXCHANGE [ROUTING_KEY]", "Shows where a message would go, without publishing it.")
                        .option("--headers JSON", "The message's headers, as a JSON object.")
                        .runs(MessageVerbs::explain));
    }

    private static void browse(Call call, Columns columns) {
        Arguments arguments = call.arguments;
        boolean all = arguments.has("--all");
        Route pages = call.route(QUEUE + "/messages")
                .query("count", arguments.number("--count", 1).orElse(all ? BULK_PAGE_MESSAGES : PAGE_MESSAGES))
                .queryIfGiven("truncate", arguments.number("--truncate", 0))
                .queryIfGiven("encoding", arguments.choice("--encoding", List.of("auto", "base64")));
        Route next = pages.queryIfGiven("cursor", arguments.find("--cursor"))
                .queryIfGiven("offset", arguments.number("--offset", 0));
        Table table = columns.table(call);
        String cursor;
        do {
            JsonNode page = call.api().get(next);
            page.path("items").forEach(table::add);
            cursor = page.path("next_cursor").asText("");
            next = pages.query("cursor", cursor);
        } while (all && !cursor.isEmpty());
        table.finish();
        if (!cursor.isEmpty()) {
            call.printer.aside("More with: --cursor " + cursor);
        }
    }

    /** Takes no more than the queue held at first, or a consumer that rejects each message would keep it going. */
    private static void transfer(Call call, String operation, ObjectNode request) {
        Route route = call.route(QUEUE).then(operation);
        long goal = call.arguments.number("--count", 1).orElse(Long.MAX_VALUE);
        long moved = 0;
        long portion = FIRST_PORTION_MESSAGES;
        JsonNode answer;
        try {
            do {
                Instant due = Instant.now().plus(QUICK_PORTION);
                answer = call.api().post(route, request.put("count", Math.min(portion, goal - moved)));
                portion = Math.min(MAX_PORTION_MESSAGES, Instant.now().isBefore(due) ? 2 * portion : portion);
                moved += answer.path("moved").asLong();
                goal = Math.min(
                        goal,
                        moved
                                + answer.path("remaining").asLong()
                                - answer.path("skipped").asLong());
                call.printer.progress("Moved %d of %d".formatted(moved, goal));
            } while (moved < goal && answer.path("moved").asLong() > 0);
        } catch (Failure failure) {
            throw moved == 0 ? failure : failure.exit.because(failure.reason + "; earlier portions moved " + moved);
        } finally {
            call.printer.progress("");
        }
        // Each portion meets the skipped messages again, so the last one's count is the whole.
        answer.path("reasons").forEach(reason -> call.printer.aside("skipped: " + reason.asText()));
        long skipped = answer.path("skipped").asLong();
        long remaining = answer.path("remaining").asLong();
        call.printer.result(
                Json.object().put("moved", moved).put("skipped", skipped).put("remaining", remaining),
                "Moved %d, skipped %d, remaining %d".formatted(moved, skipped, remaining));
    }

    private static void explain(Call call) {
        String exchange = call.arguments.get("EXCHANGE");
        ObjectNode message = Json.object()
                .put("routing_key", call.arguments.find("ROUTING_KEY").orElse(""));
        ObjectNode properties = message.putObject("properties");
        if (call.arguments.has("--headers")) {
            properties.set("headers", call.arguments.jsonObject("--headers"));
        }
        Route route = call.route("exchanges/{vhost}").named("exchange", exchange.isEmpty() ? "amq.default" : exchange);
        JsonNode explanation = call.api().post(route.then("explain"), message);
        if (call.printer.isJson()) {
            call.printer.result(explanation);
            return;
        }
        Columns.of("source destination destination_type via").print(call, Json.elements(explanation.path("steps")));
        JsonNode queues = explanation.path("queues");
        call.printer.remark(queues.isEmpty() ? "It reaches no queue" : "It reaches the queues " + Table.text(queues));
    }
}
