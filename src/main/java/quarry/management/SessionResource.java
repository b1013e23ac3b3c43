package quarry.management;

import io.vertx.core.http.HttpServerRequest;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import java.util.concurrent.CompletionStage;
import quarry.topology.User.Role;

/** A browser's login and logout. */
@Path("/api")
public final class SessionResource {
    private final BrowserSessions sessions;

    SessionResource(BrowserSessions sessions) {
        this.sessions = sessions;
    }

    @POST
    @Path("session")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Response> logIn(@Context Call call, @Context HttpServerRequest request) {
        if (SessionCookie.isUsedBy(request)) {
            throw ApiException.badRequest("a session cannot open another: log in with a password");
        }
        return Answers.done(sessions.open(call.broker(), call.user(), System.currentTimeMillis())
                .onSuccess(token -> SessionCookie.set(request, token)));
    }

    @DELETE
    @Path("session")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Response> logOut(@Context Call call, @Context HttpServerRequest request) {
        String token = SessionCookie.token(request);
        SessionCookie.clear(request);
        return Answers.done(sessions.close(call.broker(), call.user(), token));
    }
}
