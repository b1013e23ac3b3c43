package quarry.management;

import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import java.util.concurrent.CompletionStage;
import org.jboss.resteasy.reactive.RestPath;
import quarry.definitions.DefinitionJson;
import quarry.definitions.JsonToChange;
import quarry.topology.Change;
import quarry.topology.Policy;
import quarry.topology.User.Role;

/** Policies, which users set, and operator policies, which put bounds on those. */
@Path("/api")
public final class PoliciesResource {
    @GET
    @Path("policies")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Void> list(@Context Call call) {
        return listOfKind(call, Policy.Kind.USER);
    }

    @GET
    @Path("policies/{vhost}")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Void> listInVhost(@Context Call call) {
        return listOfKind(call, Policy.Kind.USER);
    }

    @GET
    @Path("policies/{vhost}/{name}")
    @Allow(Role.POLICYMAKER)
    public Response get(@Context Call call, @RestPath String name) {
        return getOfKind(call, Policy.Kind.USER, name);
    }

    @PUT
    @Path("policies/{vhost}/{name}")
    @Allow(Role.POLICYMAKER)
    public CompletionStage<Response> put(@Context Call call, @RestPath String name) {
        return call.put(JsonToChange.policy(call.vhost(), Policy.Kind.USER, name, call.fields()));
    }

    @DELETE
    @Path("policies/{vhost}/{name}")
    @Allow(Role.POLICYMAKER)
    public CompletionStage<Response> delete(@Context Call call, @RestPath String name) {
        return call.delete(new Change.DeletePolicy(call.vhost(), Policy.Kind.USER, name));
    }

    @GET
    @Path("operator-policies")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Void> listOperators(@Context Call call) {
        return listOfKind(call, Policy.Kind.OPERATOR);
    }

    @GET
    @Path("operator-policies/{vhost}")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Void> listOperatorsInVhost(@Context Call call) {
        return listOfKind(call, Policy.Kind.OPERATOR);
    }

    @GET
    @Path("operator-policies/{vhost}/{name}")
    @Allow(Role.ADMINISTRATOR)
    public Response getOperators(@Context Call call, @RestPath String name) {
        return getOfKind(call, Policy.Kind.OPERATOR, name);
    }

    @PUT
    @Path("operator-policies/{vhost}/{name}")
    @Allow(Role.ADMINISTRATOR)
    public CompletionStage<Response> putOperators(@Context Call call, @RestPath String name) {
        return call.put(JsonToChange.policy(call.vhost(), Policy.Kind.OPERATOR, name, call.fields()));
    }

    @DELETE
    @Path("operator-policies/{vhost}/{name}")
    @Allow(Role.ADMINISTRATOR)
    public CompletionStage<Response> deleteOperators(@Context Call call, @RestPath String name) {
        return call.delete(new Change.DeletePolicy(call.vhost(), Policy.Kind.OPERATOR, name));
    }

    private static CompletionStage<Void> listOfKind(Call call, Policy.Kind kind) {
        return Listing.ofObjects(call, "vhost", "name")
                .answer(() -> call.vhosts(Reach.MEMBERS_AND_ADMINISTRATORS).stream()
                        .flatMap(vhost -> vhost.policies().all().stream()
                                .filter(policy -> policy.kind() == kind)
                                .map(policy -> DefinitionJson.policy(vhost.name(), policy)))
                        .toList());
    }

    private static Response getOfKind(Call call, Policy.Kind kind, String name) {
        Policy policy = ApiException.found(call.directory().policies().find(kind, name));
        return call.answer(DefinitionJson.policy(call.vhost(), policy));
    }
}
