package quarry.management;

import com.fasterxml.jackson.databind.JsonNode;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.stream.Collectors;
import org.jboss.resteasy.reactive.RestPath;
import quarry.definitions.DefinitionJson;
import quarry.definitions.JsonToChange;
import quarry.topology.Accounts;
import quarry.topology.Change;
import quarry.topology.Permission;
import quarry.topology.User;
import quarry.topology.User.Role;

/** Users and their passwords. */
@Path("/api")
public final class UsersResource {
    @GET
    @Path("whoami")
    @Allow(Role.MANAGEMENT)
    public Response whoAmI(@Context Call call) {
        return call.answer(Json.object()
                .put("name", call.user().name())
                .put("is_internal_user", true)
                .set("tags", Json.strings(call.user().tags())));
    }

    @GET
    @Path("users")
    @Allow(Role.ADMINISTRATOR)
    public CompletionStage<Void> list(@Context Call call) {
        return listing(call).answer(() -> List.copyOf(call.schema().accounts().users()));
    }

    @GET
    @Path("users/without-permissions")
    @Allow(Role.ADMINISTRATOR)
    public CompletionStage<Void> listWithoutPermissions(@Context Call call) {
        Accounts accounts = call.schema().accounts();
        return listing(call).answer(() -> {
            Set<String> members =
                    accounts.permissions().stream().map(Permission::user).collect(Collectors.toSet());
            return accounts.users().stream()
                    .filter(user -> !members.contains(user.name()))
                    .toList();
        });
    }

    private static Listing<User> listing(Call call) {
        return new Listing<User>(
                        call, user -> DefinitionJson.user(user, call.schema().limits()))
                .orderedBy("name", User::name);
    }

    @GET
    @Path("users/{user}")
    @Allow(Role.ADMINISTRATOR)
    public Response get(@Context Call call, @RestPath String user) {
        return call.answer(DefinitionJson.user(
                ApiException.found(call.schema().accounts().findUser(user)),
                call.schema().limits()));
    }

    @PUT
    @Path("users/{user}")
    @Allow(Role.ADMINISTRATOR)
    public CompletionStage<Response> put(@Context Call call, @RestPath String user) {
        return call.put(JsonToChange.user(user, call.fields(), call.schema()));
    }

    @DELETE
    @Path("users/{user}")
    @Allow(Role.ADMINISTRATOR)
    public CompletionStage<Response> delete(@Context Call call, @RestPath String user) {
        return call.delete(new Change.DeleteUser(user));
    }

    @POST
    @Path("users/bulk-delete")
    @Allow(Role.ADMINISTRATOR)
    public CompletionStage<Response> deleteMany(@Context Call call) {
        JsonNode names = call.fields().find("users").orElseGet(Json::object);
        if (!names.isArray() || !names.valueStream().allMatch(JsonNode::isTextual)) {
            throw ApiException.badRequest("'users' must be a list of names");
        }
        return Answers.done(call.change(new Change.All(names.valueStream()
                .<Change>map(name -> new Change.DeleteUser(name.textValue()))
                .toList())));
    }

    @GET
    @Path("auth/hash_password/{password}")
    @Allow(Role.ADMINISTRATOR)
    public Response hashPassword(@Context Call call, @RestPath String password) {
        return call.answer(Json.object().put("ok", User.Hashing.SHA256.hash(password)));
    }
}
