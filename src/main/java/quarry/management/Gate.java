package quarry.management;

import static java.util.Objects.requireNonNull;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.container.ResourceInfo;
import java.util.concurrent.atomic.AtomicLong;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;
import org.jboss.resteasy.reactive.server.spi.ResteasyReactiveContainerRequestContext;
import quarry.broker.Broker;

/** What every request passes on the way to its route: first its login, then the route's rule, and only then its body. */
public final class Gate {
    private final HttpApi api;
    private final Login login;
    private final AtomicLong bytesOfAllBodies = new AtomicLong();

    Gate(HttpApi api, Login login) {
        this.api = api;
        this.login = login;
    }

    @ServerRequestFilter(preMatching = true)
    public void logIn(ResteasyReactiveContainerRequestContext filtered, RoutingContext routing) {
        HttpServerRequest request = routing.request();
        request.response().putHeader("Cache-Control", "no-store").putHeader("X-Content-Type-Options", "nosniff");
        // A client that is still sending would otherwise never get to read why it was refused.
        routing.addEndHandler(over -> request.resume());
        String path = request.path();
        if (path == null || !RequestPath.isOfApi(path)) {
            throw ApiException.notFound();
        }
        Broker broker = api.enter(routing);
        filtered.setRequestUri(new RequestPath(path).forRouting(query(request)));
        Context loop = requireNonNull(Vertx.currentContext());
        await(
                filtered,
                login.authenticate(request, broker).map(user -> new Call(routing, loop, broker, user).attach()));
    }

    @ServerRequestFilter
    public void admit(ResteasyReactiveContainerRequestContext filtered, RoutingContext routing, ResourceInfo route) {
        Allow rule = route.getResourceMethod().getAnnotation(Allow.class);
        if (rule == null) {
            throw ApiException.notAuthorised("this route is open to nobody");
        }
        Call call = Call.of(routing);
        call.require(rule.value());
        String vhost = filtered.getUriInfo().getPathParameters().getFirst("vhost");
        if (vhost != null) {
            call.enterVhost(vhost, rule.vhost());
        }
        await(
                filtered,
                BodyReader.read(routing, rule.maxBodyBytes(), bytesOfAllBodies).onSuccess(call::setBody));
    }

    static MultiMap query(HttpServerRequest request) {
        try {
            return request.params(true);
        } catch (IllegalArgumentException e) {
            throw ApiException.badRequest("the query is not percent-encoded");
        }
    }

    private static void await(ResteasyReactiveContainerRequestContext filtered, Future<?> step) {
        filtered.suspend();
        step.onComplete(done -> filtered.resume(), filtered::resume);
    }
}
