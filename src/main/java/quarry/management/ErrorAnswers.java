package quarry.management;

import io.vertx.core.http.HttpServerRequest;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Response;
import java.util.Locale;
import java.util.concurrent.CompletionException;
import org.jboss.logging.Logger;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;
import org.jboss.resteasy.reactive.server.UnwrapException;
import quarry.message.BrokerException;

/** Turns every failure into RabbitMQ's {@code {"error", "reason"}}. */
@UnwrapException(CompletionException.class)
public final class ErrorAnswers {
    private static final Logger LOG = Logger.getLogger(ErrorAnswers.class);

    @ServerExceptionMapper
    public Response refused(ApiException refusal, HttpServerRequest request) {
        // Only then, or a browser would ask for another password after every refusal.
        if (refusal.status() == 401 && request.getHeader("Authorization") == null && !SessionCookie.isUsedBy(request)) {
            request.response().putHeader("WWW-Authenticate", "Basic realm=\"Quarry\", charset=\"UTF-8\"");
        }
        if (BodyReader.isUnread(request)) {
            request.response().putHeader("Connection", "close");
        }
        return refusal.answer();
    }

    @ServerExceptionMapper
    public Response refusedByBroker(BrokerException refusal, HttpServerRequest request) {
        return refused(ApiException.of(refusal), request);
    }

    /** No route has this path, or this method. */
    @ServerExceptionMapper
    public Response unrouted(WebApplicationException failure, HttpServerRequest request) {
        Response.StatusType status = failure.getResponse().getStatusInfo();
        String error = status.getReasonPhrase().toLowerCase(Locale.ROOT).replace(' ', '_');
        return refused(
                status.getStatusCode() == 404
                        ? ApiException.notFound()
                        : new ApiException(status.getStatusCode(), error, status.getReasonPhrase()),
                request);
    }

    /** The path stays out of the log, since one of them holds a password. */
    @ServerExceptionMapper
    public Response failed(Throwable failure, HttpServerRequest request) {
        LOG.error("An HTTP request failed", failure);
        return refused(new ApiException(500, "internal_server_error", "see the broker's log"), request);
    }
}
