package quarry.management;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.Future;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import java.util.concurrent.CompletionStage;
import org.jboss.resteasy.reactive.RestPath;
import quarry.broker.report.ConnectionReport;
import quarry.topology.User.Role;

/** Connections. Everybody sees and closes their own, a monitor sees all, and an administrator closes any. */
@Path("/api")
public final class ConnectionsResource {
    @GET
    @Path("connections")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Void> list(@Context Call call) {
        return listing(call)
                .onlyIf(connection -> call.oversees(connection.identity().user()))
                .answer(call.reports().connections(call.vhostIfAny(), null));
    }

    @GET
    @Path("vhosts/{vhost}/connections")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Void> listInVhost(@Context Call call) {
        return list(call);
    }

    @GET
    @Path("connections/username/{user}")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Void> listOfUser(@Context Call call, @RestPath String user) {
        call.requireUnlessOwn(user, Role.MONITORING);
        return listing(call)
                .onlyIf(connection -> connection.identity().user().equals(user))
                .answer(call.reports().connections(null, null));
    }

    private static Listing<ConnectionReport> listing(Call call) {
        return new Listing<>(call, ClientJson::connection)
                .orderedBy("name", connection -> connection.identity().name());
    }

    @GET
    @Path("connections/{name}")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Response> get(@Context Call call, @RestPath String name) {
        return find(call, name, Role.MONITORING)
                .map(connection -> call.answer(ClientJson.connection(connection)))
                .toCompletionStage();
    }

    @DELETE
    @Path("connections/{name}")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Response> close(@Context Call call, @RestPath String name) {
        String reason = reason(call);
        return Answers.done(find(call, name, Role.ADMINISTRATOR)
                .compose(connection -> call.broker()
                        .closeConnections(name, connection.identity().user(), reason)));
    }

    @DELETE
    @Path("connections/username/{user}")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Response> closeOfUser(@Context Call call, @RestPath String user) {
        call.requireUnlessOwn(user, Role.ADMINISTRATOR);
        return Answers.done(call.broker().closeConnections(null, user, reason(call)));
    }

    /** {@code forOthers} is the role that it takes if the connection is another user's. */
    static Future<ConnectionReport> find(Call call, String name, Role forOthers) {
        return call.reports().connections(null, name).map(found -> {
            ConnectionReport connection = ApiException.first(found);
            call.requireUnlessOwn(connection.identity().user(), forOthers);
            return connection;
        });
    }

    /** A header arrives as one character for each byte. */
    private static String reason(Call call) {
        String given = call.header("X-Reason");
        return given == null ? "Closed via management plugin" : new String(given.getBytes(ISO_8859_1), UTF_8);
    }
}
