package quarry.management;

import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import org.jboss.resteasy.reactive.RestPath;
import quarry.definitions.DefinitionJson;
import quarry.definitions.JsonToChange;
import quarry.topology.Accounts;
import quarry.topology.Change;
import quarry.topology.Permission;
import quarry.topology.TopicPermission;
import quarry.topology.User.Role;

/** What users may do in vhosts, and with which routing keys. */
@Path("/api")
public final class PermissionsResource {
    @GET
    @Path("permissions")
    @Allow(Role.ADMINISTRATOR)
    public CompletionStage<Void> list(@Context Call call) {
        return permissions(call, permission -> true);
    }

    @GET
    @Path("vhosts/{vhost}/permissions")
    @Allow(Role.ADMINISTRATOR)
    public CompletionStage<Void> listInVhost(@Context Call call) {
        return permissions(call, permission -> permission.vhost().equals(call.vhost()));
    }

    @GET
    @Path("users/{user}/permissions")
    @Allow(Role.ADMINISTRATOR)
    public CompletionStage<Void> listOfUser(@Context Call call, @RestPath String user) {
        ApiException.found(accounts(call).findUser(user));
        return permissions(call, permission -> permission.user().equals(user));
    }

    private static CompletionStage<Void> permissions(Call call, Predicate<Permission> wanted) {
        return new Listing<>(call, DefinitionJson::permission)
                .orderedBy("vhost", Permission::vhost)
                .orderedBy("user", Permission::user)
                .answer(() ->
                        accounts(call).permissions().stream().filter(wanted).toList());
    }

    @GET
    @Path("permissions/{vhost}/{user}")
    @Allow(Role.ADMINISTRATOR)
    public Response get(@Context Call call, @RestPath String user) {
        return call.answer(
                DefinitionJson.permission(ApiException.found(accounts(call).findPermission(call.vhost(), user))));
    }

    @PUT
    @Path("permissions/{vhost}/{user}")
    @Allow(value = Role.ADMINISTRATOR, vhost = Reach.UNCHECKED)
    public CompletionStage<Response> put(@Context Call call, @RestPath String user) {
        checkBothExist(call, user);
        return call.put(JsonToChange.permission(call.vhost(), user, call.fields()));
    }

    @DELETE
    @Path("permissions/{vhost}/{user}")
    @Allow(Role.ADMINISTRATOR)
    public CompletionStage<Response> delete(@Context Call call, @RestPath String user) {
        return call.delete(new Change.DeletePermission(call.vhost(), user));
    }

    @GET
    @Path("topic-permissions")
    @Allow(Role.ADMINISTRATOR)
    public CompletionStage<Void> listTopics(@Context Call call) {
        return topicPermissions(call, permission -> true);
    }

    @GET
    @Path("vhosts/{vhost}/topic-permissions")
    @Allow(Role.ADMINISTRATOR)
    public CompletionStage<Void> listTopicsInVhost(@Context Call call) {
        return topicPermissions(call, permission -> permission.vhost().equals(call.vhost()));
    }

    @GET
    @Path("users/{user}/topic-permissions")
    @Allow(Role.ADMINISTRATOR)
    public CompletionStage<Void> listTopicsOfUser(@Context Call call, @RestPath String user) {
        ApiException.found(accounts(call).findUser(user));
        return topicPermissions(call, permission -> permission.user().equals(user));
    }

    @GET
    @Path("topic-permissions/{vhost}/{user}")
    @Allow(Role.ADMINISTRATOR)
    public CompletionStage<Void> getTopics(@Context Call call, @RestPath String user) {
        if (accounts(call).topicPermissions(call.vhost(), user).isEmpty()) {
            throw ApiException.notFound();
        }
        return topicPermissions(
                call,
                permission -> permission.vhost().equals(call.vhost())
                        && permission.user().equals(user));
    }

    private static CompletionStage<Void> topicPermissions(Call call, Predicate<TopicPermission> wanted) {
        return new Listing<>(call, DefinitionJson::topicPermission)
                .orderedBy("vhost", TopicPermission::vhost)
                .orderedBy("user", TopicPermission::user)
                .orderedBy("exchange", TopicPermission::exchange)
                .answer(() -> accounts(call).topicPermissions().stream()
                        .filter(wanted)
                        .toList());
    }

    /** As on RabbitMQ, only the user's first one in the vhost counts as created. */
    @PUT
    @Path("topic-permissions/{vhost}/{user}")
    @Allow(value = Role.ADMINISTRATOR, vhost = Reach.UNCHECKED)
    public CompletionStage<Response> putTopic(@Context Call call, @RestPath String user) {
        checkBothExist(call, user);
        boolean existed = !accounts(call).topicPermissions(call.vhost(), user).isEmpty();
        return call.change(JsonToChange.topicPermission(call.vhost(), user, call.fields()))
                .map(effect -> Answers.put(existed))
                .toCompletionStage();
    }

    @DELETE
    @Path("topic-permissions/{vhost}/{user}")
    @Allow(Role.ADMINISTRATOR)
    public CompletionStage<Response> deleteTopics(@Context Call call, @RestPath String user) {
        return call.delete(new Change.DeleteTopicPermissions(call.vhost(), user, null));
    }

    @DELETE
    @Path("topic-permissions/{vhost}/{user}/{exchange}")
    @Allow(Role.ADMINISTRATOR)
    public CompletionStage<Response> deleteTopic(@Context Call call, @RestPath String user, @RestPath String exchange) {
        return call.delete(new Change.DeleteTopicPermissions(call.vhost(), user, exchange));
    }

    private static void checkBothExist(Call call, String user) {
        if (call.schema().findVhost(call.vhost()) == null || accounts(call).findUser(user) == null) {
            throw ApiException.badRequest("vhost_or_user_not_found");
        }
    }

    private static Accounts accounts(Call call) {
        return call.schema().accounts();
    }
}
