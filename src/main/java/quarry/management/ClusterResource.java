package quarry.management;

import com.fasterxml.jackson.databind.node.ArrayNode;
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
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import org.jboss.resteasy.reactive.RestPath;
import quarry.broker.Broker;
import quarry.broker.member.ClusterControl;
import quarry.cluster.ClusterStatus;
import quarry.definitions.JsonFields;
import quarry.topology.User.Role;

/** The nodes and the replication groups. A single node is a cluster of one that has no groups. */
@Path("/api")
public final class ClusterResource {
    @GET
    @Path("cluster")
    @Allow(Role.MONITORING)
    public CompletionStage<Response> describe(@Context Call call) {
        Optional<ClusterControl> cluster = ClusterControl.of(call.broker());
        var alone = new ClusterStatus.Member(call.broker().nodeName(), "", true);
        return cluster.map(ClusterControl::status)
                .orElseGet(() -> Future.succeededFuture(new ClusterStatus("", List.of(alone), List.of())))
                .map(status -> call.answer(toJson(
                        status, name -> cluster.isPresent() && cluster.get().isDrained(name))))
                .toCompletionStage();
    }

    private static ObjectNode toJson(ClusterStatus status, Predicate<String> isDrained) {
        ObjectNode json = Json.object().put("cluster_id", status.clusterId());
        ArrayNode members = json.putArray("members");
        for (ClusterStatus.Member member : status.members()) {
            members.addObject()
                    .put("name", member.name())
                    .put("address", member.address())
                    .put("running", member.running())
                    .put("drained", isDrained.test(member.name()));
        }
        ArrayNode groups = json.putArray("groups");
        for (ClusterStatus.Group group : status.groups()) {
            groups.addObject()
                    .put("id", group.id())
                    .put("leader", group.leader())
                    .put("term", group.term())
                    .put("log_bytes", group.logBytes())
                    .<ObjectNode>set("replicas", Json.strings(group.replicas()))
                    .set("current", Json.strings(group.current()));
        }
        return json;
    }

    @POST
    @Path("cluster/nodes")
    @Allow(Role.ADMINISTRATOR)
    public CompletionStage<Response> add(@Context Call call) {
        JsonFields node = call.fields();
        return Answers.done(cluster(call).addNode(node.text("name"), node.text("address")));
    }

    @DELETE
    @Path("cluster/nodes/{name}")
    @Allow(Role.ADMINISTRATOR)
    public CompletionStage<Response> remove(@Context Call call, @RestPath String name) {
        return Answers.done(cluster(call).removeNode(name));
    }

    @PUT
    @Path("cluster/nodes/{name}/drain")
    @Allow(Role.ADMINISTRATOR)
    public CompletionStage<Response> drain(@Context Call call, @RestPath String name) {
        return Answers.done(cluster(call).drain(name, call.user().name()));
    }

    @DELETE
    @Path("cluster/nodes/{name}/drain")
    @Allow(Role.ADMINISTRATOR)
    public CompletionStage<Response> revive(@Context Call call, @RestPath String name) {
        return Answers.done(cluster(call).revive(name, call.user().name()));
    }

    @GET
    @Path("cluster/nodes/{name}/can-stop")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Response> checkCanStop(@Context Call call, @RestPath String name) {
        Broker broker = call.broker();
        if (ClusterControl.of(broker).isEmpty() && name.equals(broker.nodeName())) {
            return CompletableFuture.completedFuture(HealthResource.passed());
        }
        return ClusterControl.of(broker)
                .orElseThrow(ApiException::notFound)
                .groupsThatNeed(name)
                .map(groups -> groups.isEmpty() ? HealthResource.passed() : needed(name, groups))
                .toCompletionStage();
    }

    private static Response needed(String name, List<Integer> groups) {
        ObjectNode details = Json.object();
        groups.forEach(details.putArray("groups")::add);
        return HealthResource.failed("without node " + name + ", groups " + groups + " have no majority", details);
    }

    @GET
    @Path("health/checks/node-is-quorum-critical")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Response> checkQuorum(@Context Call call) {
        return checkCanStop(call, call.broker().nodeName());
    }

    private static ClusterControl cluster(Call call) {
        return ClusterControl.of(call.broker())
                .orElseThrow(() -> ApiException.badRequest("this node was started without QUARRY_CLUSTER_PEERS"));
    }
}
