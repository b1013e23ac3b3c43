package quarry.management;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.vertx.core.Future;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import quarry.definitions.Export;
import quarry.definitions.Format;
import quarry.definitions.Import;
import quarry.definitions.ImportException;
import quarry.definitions.Source;
import quarry.topology.Change;
import quarry.topology.Directory;
import quarry.topology.User.Role;

/** Exports and imports of definitions. As on RabbitMQ, even those of one vhost are for administrators only. */
@Path("/api")
public final class DefinitionsResource {
    private static final String YAML = "application/yaml";

    @GET
    @Path("definitions")
    @Allow(Role.ADMINISTRATOR)
    public CompletionStage<Response> exportBroker(@Context Call call) {
        return export(call, format -> Export.ofBroker(call.schema(), format));
    }

    @GET
    @Path("definitions/{vhost}")
    @Allow(Role.ADMINISTRATOR)
    public CompletionStage<Response> exportVhost(@Context Call call) {
        Directory<?> vhost = call.directory();
        return export(call, format -> Export.ofVhost(vhost, call.schema(), format));
    }

    @POST
    @Path("definitions")
    @Allow(value = Role.ADMINISTRATOR, maxBodyBytes = Source.MAX_BYTES)
    public CompletionStage<Response> importIntoBroker(@Context Call call) {
        return runImport(call, sources -> Import.intoBroker(sources, call.user().name(), call.schema()));
    }

    @POST
    @Path("definitions/{vhost}")
    @Allow(value = Role.ADMINISTRATOR, maxBodyBytes = Source.MAX_BYTES)
    public CompletionStage<Response> importIntoVhost(@Context Call call) {
        return runImport(call, sources -> Import.intoVhost(sources, call.vhost(), call.schema()));
    }

    private static CompletionStage<Response> export(Call call, Function<Format, byte[]> writing) {
        Format format = String.valueOf(call.header("Accept")).contains("yaml") ? Format.YAML : Format.JSON;
        Response.ResponseBuilder answer = Response.ok().type(format == Format.YAML ? YAML : MediaType.APPLICATION_JSON);
        String download = call.query().text("download");
        if (download != null) {
            answer.header("Content-Disposition", "attachment; filename=" + download.replaceAll("[^\\w.-]", "_"));
        }
        return call.offLoop(() -> writing.apply(format))
                .map(bytes -> answer.entity(bytes).build())
                .toCompletionStage();
    }

    private static CompletionStage<Response> runImport(Call call, Function<List<Source>, Import> preparing) {
        boolean isDryRun = call.query().flag("dry_run");
        boolean wantsReport = call.query().flag("skip_unsupported") || isDryRun;
        String contentType = call.header("Content-Type");
        return call.offLoop(() -> {
                    Import prepared = preparing.apply(Uploads.read(contentType, call.body()));
                    return wantsReport ? prepared : prepared.requireAllSupported();
                })
                .compose(prepared -> isDryRun
                        ? Future.succeededFuture(prepared)
                        : call.change(new Change.All(prepared.changes())).map(prepared))
                .compose(prepared -> wantsReport ? report(call, prepared) : Future.succeededFuture(Answers.done()))
                .recover(DefinitionsResource::listCauses)
                .toCompletionStage();
    }

    private static Future<Response> report(Call call, Import prepared) {
        return call.offLoop(
                () -> Response.ok(prepared.report(), MediaType.APPLICATION_JSON).build());
    }

    private static Future<Response> listCauses(Throwable failure) {
        if (!(failure instanceof ImportException refusal)) {
            return Future.failedFuture(failure);
        }
        ObjectNode body = Json.object().put("error", "bad_request").put("reason", refusal.reason());
        return Future.succeededFuture(Answers.json(400, body.setAll(refusal.details())));
    }
}
