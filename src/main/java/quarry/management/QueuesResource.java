package quarry.management;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.vertx.core.Future;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.ToLongFunction;
import org.jboss.resteasy.reactive.RestPath;
import quarry.broker.Reports;
import quarry.broker.report.ConsumerReport;
import quarry.definitions.JsonToChange;
import quarry.queue.QueueStatus;
import quarry.topology.Durability;
import quarry.topology.QueueDefinition;
import quarry.topology.User.Role;

/** Queues, and getting and purging their messages. */
@Path("/api")
public final class QueuesResource {
    @GET
    @Path("queues")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Void> list(@Context Call call) {
        Statistics statistics = new Statistics(call.query());
        return new Listing<Reports.OfQueue>(call, found -> QueueJson.describe(found, statistics, call.broker()))
                .orderedBy("vhost", found -> found.queue().vhost())
                .orderedBy("name", found -> found.queue().name())
                .sortableBy("messages", count(status -> status.ready() + status.unacknowledged()))
                .sortableBy("messages_ready", count(QueueStatus::ready))
                .sortableBy("messages_unacknowledged", count(QueueStatus::unacknowledged))
                .sortableBy("consumers", count(QueueStatus::consumers))
                .onlyIf(found -> call.reaches(found.queue().vhost(), Reach.MEMBERS_AND_ADMINISTRATORS))
                .answer(call.reports().queues(call.vhostIfAny(), null));
    }

    private static ToLongFunction<Reports.OfQueue> count(ToLongFunction<QueueStatus> part) {
        return found ->
                found.report() == null ? -1 : part.applyAsLong(found.report().status());
    }

    /** RabbitMQ's other list leaves some fields out. This one's never does. */
    @GET
    @Path("queues/detailed")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Void> listDetailed(@Context Call call) {
        return list(call);
    }

    @GET
    @Path("queues/{vhost}")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Void> listInVhost(@Context Call call) {
        return list(call);
    }

    @GET
    @Path("queues/{vhost}/{name}")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Response> get(@Context Call call, @RestPath String name) {
        Statistics statistics = new Statistics(call.query());
        return call.reports()
                .queues(call.vhost(), call.queue(name).name())
                .map(ApiException::first)
                .compose(found -> consumersOf(call, found)
                        .compose(consumers -> call.offLoop(() -> {
                            ObjectNode json = QueueJson.describe(found, statistics, call.broker());
                            return call.answer(
                                    statistics.areEnabled()
                                            ? QueueJson.withConsumers(json, found, consumers, call.schema())
                                            : json);
                        })))
                .toCompletionStage();
    }

    private static Future<List<ConsumerReport>> consumersOf(Call call, Reports.OfQueue found) {
        boolean hasAny = found.report() != null && found.report().status().consumers() > 0;
        return hasAny ? call.reports().consumers(call.vhost()) : Future.succeededFuture(List.of());
    }

    @PUT
    @Path("queues/{vhost}/{name}")
    @Allow(value = Role.MANAGEMENT, vhost = Reach.MEMBERS)
    public CompletionStage<Response> declare(@Context Call call, @RestPath String name) {
        QueueDefinition queue = JsonToChange.queue(
                        call.vhost(), RequestPath.shortName(name), call.fields(), Durability.TRANSIENT)
                .queue();
        boolean existed = call.directory().findQueue(name) != null;
        return call.errand(session -> session.declarations().declareQueue(queue))
                .map(declared -> Answers.put(existed))
                .toCompletionStage();
    }

    @DELETE
    @Path("queues/{vhost}/{name}")
    @Allow(value = Role.MANAGEMENT, vhost = Reach.MEMBERS)
    public CompletionStage<Response> delete(@Context Call call, @RestPath String name) {
        String queue = call.queue(name).name();
        return Answers.done(call.errand(session ->
                session.declarations().deleteQueue(queue, call.query().deleteConditions())));
    }

    @DELETE
    @Path("queues/{vhost}/{name}/contents")
    @Allow(value = Role.MANAGEMENT, vhost = Reach.MEMBERS)
    public CompletionStage<Response> purge(@Context Call call, @RestPath String name) {
        String queue = call.queue(name).name();
        return Answers.done(call.errand(session -> session.declarations().purgeQueue(queue)));
    }

    @POST
    @Path("queues/{vhost}/{name}/get")
    @Allow(value = Role.MANAGEMENT, vhost = Reach.MEMBERS)
    public CompletionStage<Void> getMessages(@Context Call call, @RestPath String name) {
        return new GetErrand(call, RequestPath.shortName(name), call.fields())
                .answer()
                .toCompletionStage();
    }
}
