package quarry.management;

import io.vertx.core.http.HttpServerResponse;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import org.jboss.resteasy.reactive.RestPath;
import quarry.definitions.JsonFields;
import quarry.management.MessageText.Payloads;
import quarry.message.Message;
import quarry.operations.Itinerary;
import quarry.operations.Transfer;
import quarry.queue.Browse;
import quarry.queue.BrowsePage;
import quarry.topology.User.Role;

/** Browse, move, redrive and pause, which RabbitMQ does not have. */
@Path("/api")
public final class QueueOperationsResource {
    private static final int DEFAULT_PAGE_MESSAGES = 20;
    private static final int MAX_PAGE_MESSAGES = 1000;

    @GET
    @Path("queues/{vhost}/{name}/messages")
    @Allow(value = Role.MANAGEMENT, vhost = Reach.MEMBERS)
    public CompletionStage<Void> browse(@Context Call call, @RestPath String name) {
        String queue = call.queue(name).name();
        Query query = call.query();
        long truncate = query.number("truncate", 0, Integer.MAX_VALUE).orElse(Message.MAX_BODY_BYTES);
        Payloads payloads = Payloads.of(query.text("encoding"), truncate);
        Browse request = new Browse(
                Objects.requireNonNullElse(query.text("cursor"), ""),
                query.number("offset", 0, Long.MAX_VALUE).orElse(0),
                (int) query.number("count", 1, MAX_PAGE_MESSAGES).orElse(DEFAULT_PAGE_MESSAGES),
                (int) truncate);
        return call.errand(session -> session.declarations().browseQueue(queue, request))
                .compose(page -> call.offLoop(() -> textOf(page, payloads)))
                .compose(text -> call.stream("application/json", () -> call.offLoop(text::nextPiece)))
                .<Void>mapEmpty()
                .toCompletionStage();
    }

    private static MessageText textOf(BrowsePage page, Payloads payloads) {
        MessageText text = new MessageText("{\"items\":[", payloads);
        for (BrowsePage.Item item : page.items()) {
            text.add(
                    item.message(),
                    MessageJson.describe(item.message(), item.redelivered())
                            .put("payload_bytes", item.bodySize())
                            .put("state", item.state().name().toLowerCase(Locale.ROOT))
                            .put("delivery_count", item.deliveryCount()));
        }
        String cursor = page.nextCursor();
        text.close("],\"next_cursor\":" + (cursor == null ? "null" : '"' + cursor + '"') + "}");
        return text;
    }

    @POST
    @Path("queues/{vhost}/{name}/move")
    @Allow(value = Role.MANAGEMENT, vhost = Reach.MEMBERS)
    public CompletionStage<Response> move(
            @Context Call call, @Context HttpServerResponse response, @RestPath String name) {
        String source = call.queue(name).name();
        return transfer(call, response, new Itinerary.Move(source, call.fields().name("destination")));
    }

    @POST
    @Path("queues/{vhost}/{name}/redrive")
    @Allow(value = Role.MANAGEMENT, vhost = Reach.MEMBERS)
    public CompletionStage<Response> redrive(
            @Context Call call, @Context HttpServerResponse response, @RestPath String name) {
        return transfer(call, response, new Itinerary.Redrive(call.queue(name).name()));
    }

    private static CompletionStage<Response> transfer(Call call, HttpServerResponse response, Itinerary itinerary) {
        JsonFields fields = call.fields();
        long count = fields.find("count").isPresent() ? fields.integer("count") : Long.MAX_VALUE;
        if (count < 1) {
            throw ApiException.badRequest("'count' must be 1 or more");
        }
        Errand errand = new Errand(call);
        return errand.run(session -> new Transfer(
                                session, session.openChannel(1, errand), itinerary, count, () -> !response.closed())
                        .run())
                .map(result -> call.answer(Json.object()
                        .put("moved", result.moved())
                        .put("skipped", result.skipped())
                        .put("remaining", result.remaining())
                        .set("reasons", Json.strings(result.reasons()))))
                .toCompletionStage();
    }

    @PUT
    @Path("queues/{vhost}/{name}/pause")
    @Allow(value = Role.MANAGEMENT, vhost = Reach.MEMBERS)
    public CompletionStage<Response> pause(@Context Call call, @RestPath String name) {
        return setPaused(call, name, true);
    }

    @DELETE
    @Path("queues/{vhost}/{name}/pause")
    @Allow(value = Role.MANAGEMENT, vhost = Reach.MEMBERS)
    public CompletionStage<Response> resume(@Context Call call, @RestPath String name) {
        return setPaused(call, name, false);
    }

    private static CompletionStage<Response> setPaused(Call call, String name, boolean paused) {
        String queue = call.queue(name).name();
        return Answers.done(call.errand(session -> session.declarations().pauseQueue(queue, paused)));
    }
}
