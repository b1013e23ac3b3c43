package quarry.management;

import com.fasterxml.jackson.databind.node.ObjectNode;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import java.util.concurrent.CompletionStage;
import org.jboss.resteasy.reactive.RestPath;
import quarry.broker.Reports;
import quarry.definitions.DefinitionJson;
import quarry.definitions.JsonToChange;
import quarry.message.Message;
import quarry.message.ShortString;
import quarry.topology.Durability;
import quarry.topology.ExchangeDefinition;
import quarry.topology.User.Role;

/** Exchanges, and publishing to them. */
@Path("/api")
public final class ExchangesResource {
    /** The largest message, with a writer that doubles the size of what is not ASCII by escaping it. */
    private static final int MAX_PUBLISH_BYTES = 2 * Message.MAX_BODY_BYTES + Allow.MIB;

    @GET
    @Path("exchanges")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Void> list(@Context Call call) {
        Statistics statistics = new Statistics(call.query());
        return new Listing<Reports.OfExchange>(call, found -> describe(found, statistics))
                .orderedBy("vhost", found -> found.exchange().vhost())
                .orderedBy("name", found -> found.exchange().name())
                .onlyIf(found -> call.reaches(found.exchange().vhost(), Reach.MEMBERS_AND_ADMINISTRATORS))
                .answer(call.reports().exchanges(call.vhostIfAny(), null));
    }

    @GET
    @Path("exchanges/{vhost}")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Void> listInVhost(@Context Call call) {
        return list(call);
    }

    @GET
    @Path("exchanges/{vhost}/{name}")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Response> get(@Context Call call, @RestPath String name) {
        Statistics statistics = new Statistics(call.query());
        return call.reports()
                .exchanges(call.vhost(), RequestPath.exchange(name))
                .map(found -> call.answer(describe(ApiException.first(found), statistics)))
                .toCompletionStage();
    }

    private static ObjectNode describe(Reports.OfExchange found, Statistics statistics) {
        ObjectNode json = DefinitionJson.exchange(
                found.exchange().vhost(), found.exchange().definition());
        QueueJson.putName(json, "policy", found.exchange().policy());
        return statistics.addMessageStats(json, Statistics.OF_EXCHANGE, found.history());
    }

    @PUT
    @Path("exchanges/{vhost}/{name}")
    @Allow(value = Role.MANAGEMENT, vhost = Reach.MEMBERS)
    public CompletionStage<Response> declare(@Context Call call, @RestPath String name) {
        ExchangeDefinition exchange = JsonToChange.exchange(
                        call.vhost(), RequestPath.exchange(name), call.fields(), Durability.TRANSIENT, call.schema())
                .exchange();
        boolean existed = call.directory().findExchange(ShortString.of(exchange.name())) != null;
        return call.errand(session -> session.declarations().declareExchange(exchange))
                .map(done -> Answers.put(existed))
                .toCompletionStage();
    }

    @DELETE
    @Path("exchanges/{vhost}/{name}")
    @Allow(value = Role.MANAGEMENT, vhost = Reach.MEMBERS)
    public CompletionStage<Response> delete(@Context Call call, @RestPath String name) {
        String exchange = call.exchange(name).name();
        return Answers.done(call.errand(session ->
                session.declarations().deleteExchange(exchange, call.query().deleteConditions())));
    }

    @POST
    @Path("exchanges/{vhost}/{name}/publish")
    @Allow(value = Role.MANAGEMENT, vhost = Reach.MEMBERS, maxBodyBytes = MAX_PUBLISH_BYTES)
    public CompletionStage<Response> publish(@Context Call call, @RestPath String name) {
        return call.offLoop(() -> MessageJson.toPublish(RequestPath.exchange(name), call.fields()))
                .compose(message -> new PublishErrand(call).publish(message))
                .map(routed -> call.answer(Json.object().put("routed", routed)))
                .toCompletionStage();
    }
}
