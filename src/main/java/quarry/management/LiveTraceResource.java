package quarry.management;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.vertx.core.Future;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.jboss.resteasy.reactive.RestPath;
import quarry.broker.report.Trace;
import quarry.definitions.JsonFields;
import quarry.management.MessageText.Payloads;
import quarry.message.ShortString;
import quarry.topology.User.Role;

/** Live traces. They are polled, so any node can answer each request, and each request has its rights checked anew. */
@Path("/api")
public final class LiveTraceResource {
    private static final int MAX_MESSAGES_PER_ANSWER = 100;

    @POST
    @Path("live-traces/{vhost}/{name}")
    @Allow(value = Role.MANAGEMENT, vhost = Reach.MEMBERS)
    public CompletionStage<Void> collect(@Context Call call, @RestPath String name) {
        requireRightToTrace(call);
        JsonFields filter = call.fields();
        String exchange = filter.name("exchange", "");
        String queue = filter.name("queue", "");
        if (!queue.isEmpty() && call.directory().findQueue(queue) == null) {
            throw call.directory().notFound("queue", queue);
        }
        Trace trace = new Trace(
                call.user().name(),
                RequestPath.shortName(name),
                exchange.isEmpty()
                        ? null
                        : call.directory()
                                .exchange(ShortString.of(RequestPath.exchange(exchange)))
                                .name(),
                queue.isEmpty() ? null : queue,
                Trace.Step.COLLECT);
        return ask(call, trace)
                .compose(catches -> call.offLoop(() -> textOf(catches)))
                .compose(text -> call.stream(MediaType.APPLICATION_JSON, () -> call.offLoop(text::nextPiece)))
                .<Void>mapEmpty()
                .toCompletionStage();
    }

    @DELETE
    @Path("live-traces/{vhost}/{name}")
    @Allow(value = Role.MANAGEMENT, vhost = Reach.MEMBERS)
    public CompletionStage<Response> stop(@Context Call call, @RestPath String name) {
        requireRightToTrace(call);
        return Answers.done(ask(call, new Trace(call.user().name(), name, null, null, Trace.Step.STOP)));
    }

    /** The firehose shows nothing until an administrator has turned it on. */
    private static void requireRightToTrace(Call call) {
        if (!call.directory().definition().tracing() && !call.user().has(Role.ADMINISTRATOR)) {
            throw ApiException.notAuthorised(
                    "tracing is off in vhost '" + call.vhost() + "', so a live trace needs the tag 'administrator'");
        }
    }

    private static Future<List<Trace.Catch>> ask(Call call, Trace trace) {
        return call.errand(session -> session.trace(trace));
    }

    private static MessageText textOf(List<Trace.Catch> catches) {
        if (catches.stream().anyMatch(one -> one.state() == Trace.State.REFUSED)) {
            throw ApiException.unavailable("this vhost has as many live traces as it may have");
        }
        List<Trace.Sighting> seen = catches.stream()
                .flatMap(one -> one.sightings().stream())
                .sorted(Comparator.comparingLong(Trace.Sighting::atMillis).thenComparing(Trace.Sighting::event))
                .toList();
        List<Trace.Sighting> shown = seen.subList(0, Math.min(seen.size(), MAX_MESSAGES_PER_ANSWER));
        long missed = catches.stream().mapToLong(Trace.Catch::missed).sum() + seen.size() - shown.size();
        boolean started = catches.stream().anyMatch(one -> one.state() == Trace.State.STARTED);

        MessageText text = new MessageText("{\"items\":[", Payloads.of(null, Long.MAX_VALUE));
        shown.forEach(sighting -> text.add(sighting.message(), describe(sighting)));
        text.close("],\"missed\":" + missed + ",\"started\":" + started + "}");
        return text;
    }

    private static ObjectNode describe(Trace.Sighting sighting) {
        return MessageJson.describe(sighting.message(), sighting.event() == Trace.Event.REDELIVER)
                .put("payload_bytes", sighting.bodySize())
                .put("event", sighting.event() == Trace.Event.PUBLISH ? "publish" : "deliver")
                .put("timestamp", sighting.atMillis())
                .put("user", sighting.connection().user())
                .put("connection", sighting.connection().name())
                .put("queue_count", sighting.queueCount())
                .set("queues", Json.strings(sighting.queues()));
    }
}
