package quarry.management;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.vertx.core.Future;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.jboss.resteasy.reactive.RestPath;
import quarry.message.Message;
import quarry.meter.SteadyClock;
import quarry.operations.Doctor;
import quarry.operations.Finding;
import quarry.topology.BindingDefinition.Target;
import quarry.topology.RouteStep;
import quarry.topology.User.Role;

/** Explain and doctor: where a message would go, and where messages get lost. */
@Path("/api")
public final class DiagnosisResource {
    @POST
    @Path("exchanges/{vhost}/{name}/explain")
    @Allow(value = Role.MANAGEMENT, vhost = Reach.MEMBERS)
    public CompletionStage<Response> explain(@Context Call call, @RestPath String name) {
        Message message = MessageJson.read(call.exchange(name).name(), call.fields(), new byte[0]);
        return call.errand(
                        session -> Future.succeededFuture(session.declarations().explain(message)))
                .compose(steps -> call.offLoop(() -> call.answer(describe(steps))))
                .toCompletionStage();
    }

    private static ObjectNode describe(List<RouteStep> steps) {
        List<String> queues = steps.stream()
                .filter(step -> step.target() == Target.QUEUE)
                .map(RouteStep::destination)
                .distinct()
                .sorted()
                .toList();
        ObjectNode json = Json.object().set("queues", Json.strings(queues));
        ArrayNode described = json.putArray("steps");
        steps.forEach(step -> described
                .addObject()
                .put("source", step.source())
                .put("destination", step.destination())
                .put("destination_type", Json.word(step.target()))
                .put("via", Json.word(step.via())));
        return json;
    }

    @GET
    @Path("doctor/{vhost}")
    @Allow(value = Role.MANAGEMENT, vhost = Reach.MEMBERS_AND_MONITORS)
    public CompletionStage<Void> examineVhost(@Context Call call) {
        return examine(call);
    }

    @GET
    @Path("doctor")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Void> examine(@Context Call call) {
        var queues = call.reports().queues(call.vhostIfAny(), null);
        var exchanges = call.reports().exchanges(call.vhostIfAny(), null);
        var consumers = call.reports().consumers(call.vhostIfAny());
        Future<List<Finding>> findings = Future.all(queues, exchanges, consumers)
                .compose(all -> call.offLoop(() -> {
                    Doctor doctor = new Doctor(call.vhosts(Reach.MEMBERS_AND_MONITORS), SteadyClock.millis());
                    return doctor.examine(queues.result(), exchanges.result(), consumers.result());
                }));
        return new Listing<>(call, (Finding finding) -> describe(finding)).answer(findings);
    }

    private static ObjectNode describe(Finding finding) {
        return Json.object()
                .put("severity", Json.word(finding.kind().severity))
                .put("kind", Json.word(finding.kind()))
                .put("vhost", finding.vhost())
                .put("object_type", Json.word(finding.kind().subject))
                .put("name", finding.name())
                .put("problem", finding.problem())
                .put("advice", finding.kind().advice);
    }
}
