package quarry.management;

import com.fasterxml.jackson.databind.node.ObjectNode;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.jboss.resteasy.reactive.RestPath;
import quarry.topology.QueueDefinition;
import quarry.topology.User.Role;

/** What tools ask to learn what the broker can do. */
@Path("/api")
public final class FeaturesResource {
    private static final String TRANSIENT_QUEUES = "transient_nonexcl_queues";

    /** Those of RabbitMQ's flags that clients can observe. Nothing here can be switched off. */
    private static final Map<String, String> FLAGS = Map.of(
            "detailed_queues_endpoint", "Queues are also listed at /api/queues/detailed",
            "drop_unroutable_metric", "Unroutable messages that are dropped are counted",
            "empty_basic_get_metric", "Gets that find no message are counted",
            "implicit_default_bindings", "Every queue is bound to the default exchange",
            "quorum_queue", "Queues can be of the type quorum",
            "stream_queue", "Reported because NServiceBus does not start without it. Streams are not supported",
            "user_limits", "A user's connections and channels can be limited",
            "virtual_host_metadata", "A vhost has a description, tags and a default queue type");

    private static final Map<String, String> DEPRECATED = Map.of(
            "global_qos",
            "A prefetch limit for a whole channel",
            TRANSIENT_QUEUES,
            "Queues that are neither durable nor exclusive");

    @GET
    @Path("feature-flags")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Void> listFlags(@Context Call call) {
        return new Listing<>(call, FeaturesResource::flag)
                .orderedBy("name", name -> name)
                .answer(FLAGS::keySet);
    }

    @PUT
    @Path("feature-flags/{name}/enable")
    @Allow(Role.ADMINISTRATOR)
    public Response enableFlag(@RestPath String name) {
        if (!FLAGS.containsKey(name)) {
            throw ApiException.badRequest("there is no feature flag '" + name + "'");
        }
        return Answers.done();
    }

    @GET
    @Path("deprecated-features")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Void> listDeprecated(@Context Call call) {
        return new Listing<>(call, FeaturesResource::deprecated)
                .orderedBy("name", name -> name)
                .answer(DEPRECATED::keySet);
    }

    /** RabbitMQ does not look for a global prefetch either. */
    @GET
    @Path("deprecated-features/used")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Void> listDeprecatedInUse(@Context Call call) {
        return new Listing<String>(call, FeaturesResource::deprecated)
                .answer(() -> hasTransientQueues(call) ? List.of(TRANSIENT_QUEUES) : List.of());
    }

    private static boolean hasTransientQueues(Call call) {
        return call.vhosts(Reach.MEMBERS_AND_MONITORS).stream()
                .flatMap(vhost -> vhost.queues().stream().map(queue -> queue.definition()))
                .anyMatch(queue -> queue.ownership() == QueueDefinition.Ownership.SHARED && !queue.survivesRestart());
    }

    private static ObjectNode flag(String name) {
        return feature(name, FLAGS).put("state", "enabled").put("stability", "required");
    }

    private static ObjectNode deprecated(String name) {
        return feature(name, DEPRECATED).put("state", "permitted").put("deprecation_phase", "permitted_by_default");
    }

    private static ObjectNode feature(String name, Map<String, String> descriptions) {
        return Json.object()
                .put("name", name)
                .put("desc", descriptions.get(name))
                .put("doc_url", "")
                .put("provided_by", "quarry");
    }

    /** RabbitMQ lists its plugins' scripts here. */
    @GET
    @Path("extensions")
    @Allow(Role.MANAGEMENT)
    public Response listExtensions(@Context Call call) {
        return call.answer(Json.array());
    }

    @GET
    @Path("shovels")
    @Allow(Role.MANAGEMENT)
    public Response listShovels() {
        return ApiException.badRequest("shovels are not supported").answer();
    }

    @GET
    @Path("shovels/{vhost}")
    @Allow(Role.MANAGEMENT)
    public Response listShovelsInVhost() {
        return listShovels();
    }

    @GET
    @Path("federation-links")
    @Allow(Role.MANAGEMENT)
    public Response listFederationLinks() {
        return ApiException.badRequest("federation is not supported").answer();
    }

    @GET
    @Path("federation-links/{vhost}")
    @Allow(Role.MANAGEMENT)
    public Response listFederationLinksInVhost() {
        return listFederationLinks();
    }

    @GET
    @Path("openapi.yaml")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Response> describeApi(@Context Call call) {
        return call.offLoop(() -> {
                    try (InputStream document = FeaturesResource.class.getResourceAsStream("openapi.yaml")) {
                        return Response.ok(document.readAllBytes(), "application/yaml")
                                .build();
                    }
                })
                .toCompletionStage();
    }
}
