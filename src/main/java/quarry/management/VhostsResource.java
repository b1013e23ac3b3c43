package quarry.management;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.vertx.core.Future;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import quarry.broker.report.History;
import quarry.definitions.DefinitionJson;
import quarry.definitions.JsonToChange;
import quarry.topology.Change;
import quarry.topology.Directory;
import quarry.topology.Permission;
import quarry.topology.User.Role;

/** Vhosts. */
@Path("/api")
public final class VhostsResource {
    @GET
    @Path("vhosts")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Void> list(@Context Call call) {
        return describer(call)
                .toCompletionStage()
                .thenCompose(describe -> new Listing<>(call, describe)
                        .orderedBy("name", Directory::name)
                        .answer(() -> call.vhosts(Reach.MEMBERS_AND_MONITORS)));
    }

    @GET
    @Path("vhosts/{vhost}")
    @Allow(Role.ADMINISTRATOR)
    public CompletionStage<Response> get(@Context Call call) {
        return describer(call)
                .map(describe -> call.answer(describe.apply(call.directory())))
                .toCompletionStage();
    }

    private static Future<Function<Directory<?>, ObjectNode>> describer(Call call) {
        Statistics statistics = new Statistics(call.query());
        return call.reports()
                .nodes()
                .compose(nodes -> call.reports().vhosts(call.vhostIfAny()).map(histories -> vhost -> {
                    ObjectNode json = DefinitionJson.vhost(vhost.definition())
                            .put("tracing", vhost.definition().tracing());
                    ObjectNode states = json.putObject("cluster_state");
                    nodes.forEach(node -> states.put(node.name(), "running"));
                    History history = histories.getOrDefault(vhost.name(), History.NONE);
                    return statistics.addMessageStats(
                            statistics.addLengths(json, history), Statistics.OF_CHANNEL, history);
                }));
    }

    /** As on RabbitMQ, whoever creates a vhost may do everything in it. */
    @PUT
    @Path("vhosts/{vhost}")
    @Allow(value = Role.ADMINISTRATOR, vhost = Reach.UNCHECKED)
    public CompletionStage<Response> put(@Context Call call) {
        Change put = JsonToChange.vhost(call.vhost(), call.fields(), call.schema());
        if (call.schema().findVhost(call.vhost()) != null || !call.user().isStored()) {
            return call.put(put);
        }
        Change permit = new Change.PutPermission(
                Permission.full(call.vhost(), call.user().name()));
        return call.change(new Change.All(List.of(put, permit)))
                .map(done -> Answers.put(false))
                .toCompletionStage();
    }

    @DELETE
    @Path("vhosts/{vhost}")
    @Allow(Role.ADMINISTRATOR)
    public CompletionStage<Response> delete(@Context Call call) {
        return call.delete(new Change.DeleteVhost(call.vhost()));
    }
}
