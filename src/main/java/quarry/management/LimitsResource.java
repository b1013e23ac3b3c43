package quarry.management;

import com.fasterxml.jackson.databind.node.ObjectNode;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jboss.resteasy.reactive.RestPath;
import quarry.definitions.DefinitionJson;
import quarry.definitions.JsonFields;
import quarry.definitions.JsonToChange;
import quarry.topology.Change;
import quarry.topology.Directory;
import quarry.topology.Limits;
import quarry.topology.User;
import quarry.topology.User.Role;

/** The limits of vhosts and of users. */
@Path("/api")
public final class LimitsResource {
    private static final long LIFTED = -1;

    @GET
    @Path("vhost-limits")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Void> listOfVhosts(@Context Call call) {
        Stream<String> vhosts = call.vhosts(Reach.MEMBERS_AND_MONITORS).stream().map(Directory::name);
        return list(call, "vhost", vhosts, DefinitionJson::vhostLimits);
    }

    @GET
    @Path("vhost-limits/{vhost}")
    @Allow(value = Role.MANAGEMENT, vhost = Reach.MEMBERS_AND_MONITORS)
    public CompletionStage<Void> listOfVhost(@Context Call call) {
        return listOfVhosts(call);
    }

    @PUT
    @Path("vhost-limits/{vhost}/{limit}")
    @Allow(Role.ADMINISTRATOR)
    public CompletionStage<Response> setOfVhost(@Context Call call, @RestPath String limit) {
        return change(
                call,
                JsonToChange.vhostLimits(call.vhost(), one(limit, call.fields().integer("value"))));
    }

    @DELETE
    @Path("vhost-limits/{vhost}/{limit}")
    @Allow(Role.ADMINISTRATOR)
    public CompletionStage<Response> liftOfVhost(@Context Call call, @RestPath String limit) {
        return change(call, JsonToChange.vhostLimits(call.vhost(), one(limit, LIFTED)));
    }

    @GET
    @Path("user-limits")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Void> listOfUsers(@Context Call call) {
        Stream<String> users = call.schema().accounts().users().stream().map(User::name);
        return list(call, "user", users.filter(call::oversees), DefinitionJson::userLimits);
    }

    @GET
    @Path("user-limits/{user}")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Void> listOfUser(@Context Call call, @RestPath String user) {
        return list(call, "user", Stream.of(user).filter(call::oversees), DefinitionJson::userLimits);
    }

    @PUT
    @Path("user-limits/{user}/{limit}")
    @Allow(Role.ADMINISTRATOR)
    public CompletionStage<Response> setOfUser(@Context Call call, @RestPath String user, @RestPath String limit) {
        return change(
                call, JsonToChange.userLimits(user, one(limit, call.fields().integer("value"))));
    }

    @DELETE
    @Path("user-limits/{user}/{limit}")
    @Allow(Role.ADMINISTRATOR)
    public CompletionStage<Response> liftOfUser(@Context Call call, @RestPath String user, @RestPath String limit) {
        return change(call, JsonToChange.userLimits(user, one(limit, LIFTED)));
    }

    private static CompletionStage<Void> list(
            Call call, String kind, Stream<String> subjects, BiFunction<String, Limits, ObjectNode> limitsOf) {
        return Listing.ofObjects(call, kind)
                .answer(() -> subjects.map(subject -> Json.object()
                                .put(kind, subject)
                                .<ObjectNode>set(
                                        "value",
                                        limitsOf.apply(subject, call.schema().limits())))
                        .filter(entry -> !entry.path("value").isEmpty())
                        .toList());
    }

    private static JsonFields one(String limit, long value) {
        return new JsonFields(Json.object().put(limit, value));
    }

    private static CompletionStage<Response> change(Call call, List<Change> one) {
        return Answers.done(call.change(one.get(0)));
    }
}
