package quarry.management;

import jakarta.ws.rs.core.Response;
import java.util.List;
import org.jspecify.annotations.Nullable;
import quarry.message.BrokerException;

/** A refusal of a request, with RabbitMQ's status code and its name for the error. */
public final class ApiException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int status;
    private final String error;
    private final String reason;

    ApiException(int status, String error, String reason) {
        super(reason, null, false, false);
        this.status = status;
        this.error = error;
        this.reason = reason;
    }

    static ApiException badRequest(String reason) {
        return new ApiException(400, "bad_request", reason);
    }

    /** RabbitMQ answers 401 where others would answer 403. */
    static ApiException notAuthorised(String reason) {
        return new ApiException(401, "not_authorised", reason);
    }

    /** Clients compare both texts to tell a missing object from other failures. */
    static ApiException notFound() {
        return new ApiException(404, "Object Not Found", "Not Found");
    }

    static <T> T found(@Nullable T thing) {
        if (thing == null) {
            throw notFound();
        }
        return thing;
    }

    static <T> T first(List<T> found) {
        return found.stream().findFirst().orElseThrow(ApiException::notFound);
    }

    static ApiException unavailable(String reason) {
        return new ApiException(503, "service_unavailable", reason);
    }

    static ApiException of(BrokerException refusal) {
        return switch (refusal.code()) {
            case ACCESS_REFUSED, NOT_ALLOWED -> notAuthorised(refusal.reason());
            case NOT_FOUND -> new ApiException(404, "not_found", refusal.reason());
            case CONNECTION_FORCED, RESOURCE_ERROR, INTERNAL_ERROR -> unavailable(refusal.reason());
            default -> badRequest(refusal.reason());
        };
    }

    int status() {
        return status;
    }

    String reason() {
        return reason;
    }

    Response answer() {
        return Answers.json(status, Json.object().put("error", error).put("reason", reason));
    }
}
