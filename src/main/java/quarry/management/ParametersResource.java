package quarry.management;

import com.fasterxml.jackson.databind.node.ObjectNode;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jboss.resteasy.reactive.RestPath;
import quarry.definitions.DefinitionJson;
import quarry.definitions.JsonFields;
import quarry.definitions.JsonToChange;
import quarry.message.FieldValue;
import quarry.topology.Change;
import quarry.topology.GlobalParameters;
import quarry.topology.Policy;
import quarry.topology.User.Role;

/** Parameters of the whole broker, and of vhosts. The latter are another view of limits and operator policies. */
@Path("/api")
public final class ParametersResource {
    @GET
    @Path("parameters")
    @Allow(Role.POLICYMAKER)
    public CompletionStage<Void> list(@Context Call call) {
        return listing(call).answer(() -> all(call).toList());
    }

    @GET
    @Path("parameters/{component}")
    @Allow(Role.POLICYMAKER)
    public CompletionStage<Void> listOfComponent(@Context Call call, @RestPath String component) {
        return listing(call)
                .answer(() -> all(call).filter(with("component", component)).toList());
    }

    @GET
    @Path("parameters/{component}/{vhost}")
    @Allow(Role.POLICYMAKER)
    public CompletionStage<Void> listInVhost(@Context Call call, @RestPath String component) {
        return listOfComponent(call, component);
    }

    @GET
    @Path("parameters/{component}/{vhost}/{name}")
    @Allow(Role.POLICYMAKER)
    public Response get(@Context Call call, @RestPath String component, @RestPath String name) {
        return call.answer(find(call, component, name).orElseThrow(ApiException::notFound));
    }

    /** Both components are there to bind policymakers, so only an administrator changes them. */
    @PUT
    @Path("parameters/{component}/{vhost}/{name}")
    @Allow(Role.POLICYMAKER)
    public CompletionStage<Response> put(@Context Call call, @RestPath String component, @RestPath String name) {
        List<Change> changes = JsonToChange.parameter(call.vhost(), component, name, call.fields());
        call.require(Role.ADMINISTRATOR);
        boolean existed = find(call, component, name).isPresent();
        return call.change(new Change.All(changes))
                .map(done -> Answers.put(existed))
                .toCompletionStage();
    }

    @DELETE
    @Path("parameters/{component}/{vhost}/{name}")
    @Allow(Role.POLICYMAKER)
    public CompletionStage<Response> delete(@Context Call call, @RestPath String component, @RestPath String name) {
        if (find(call, component, name).isEmpty()) {
            throw ApiException.notFound();
        }
        call.require(Role.ADMINISTRATOR);
        return call.delete(
                component.equals(DefinitionJson.OPERATOR_POLICY)
                        ? new Change.DeletePolicy(call.vhost(), Policy.Kind.OPERATOR, name)
                        : new Change.All(
                                JsonToChange.parameter(call.vhost(), component, name, new JsonFields(Json.object()))));
    }

    private static Listing<ObjectNode> listing(Call call) {
        return Listing.ofObjects(call, "vhost", "component", "name");
    }

    private static Stream<ObjectNode> all(Call call) {
        return call.vhosts(Reach.MEMBERS_AND_ADMINISTRATORS).stream()
                .flatMap(vhost -> DefinitionJson.parameters(vhost, call.schema().limits()).stream());
    }

    private static Optional<ObjectNode> find(Call call, String component, String name) {
        return all(call)
                .filter(with("component", component).and(with("name", name)))
                .findAny();
    }

    private static Predicate<ObjectNode> with(String field, String value) {
        return parameter -> parameter.path(field).asText().equals(value);
    }

    @GET
    @Path("global-parameters")
    @Allow(Role.POLICYMAKER)
    public CompletionStage<Void> listGlobal(@Context Call call) {
        return Listing.ofObjects(call, "name").answer(() -> DefinitionJson.globalParameters(call.schema()));
    }

    @GET
    @Path("global-parameters/{name}")
    @Allow(Role.POLICYMAKER)
    public Response getGlobal(@Context Call call, @RestPath String name) {
        return call.answer(DefinitionJson.globalParameter(name, global(call, name)));
    }

    @PUT
    @Path("global-parameters/{name}")
    @Allow(Role.POLICYMAKER)
    public CompletionStage<Response> putGlobal(@Context Call call, @RestPath String name) {
        return call.put(JsonToChange.globalParameter(name, call.fields()));
    }

    @DELETE
    @Path("global-parameters/{name}")
    @Allow(Role.POLICYMAKER)
    public CompletionStage<Response> deleteGlobal(@Context Call call, @RestPath String name) {
        global(call, name);
        return call.delete(new Change.DeleteGlobalParameter(name));
    }

    private static FieldValue global(Call call, String name) {
        return ApiException.found(
                GlobalParameters.isInternal(name)
                        ? null
                        : call.schema().parameters().all().get(name));
    }

    @GET
    @Path("cluster-name")
    @Allow(Role.MANAGEMENT)
    public Response getClusterName(@Context Call call) {
        return call.answer(Json.object().put("name", call.schema().parameters().clusterName()));
    }

    @PUT
    @Path("cluster-name")
    @Allow(Role.ADMINISTRATOR)
    public CompletionStage<Response> putClusterName(@Context Call call) {
        FieldValue name = FieldValue.of(call.fields().name("name"));
        return Answers.done(call.change(new Change.PutGlobalParameter("cluster_name", name)));
    }
}
