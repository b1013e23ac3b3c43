package quarry.management;

import com.fasterxml.jackson.databind.JsonNode;
import io.vertx.core.Future;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.concurrent.CompletionStage;

/** The answers that many routes give. */
final class Answers {
    private Answers() {}

    static Response done() {
        return Response.noContent().build();
    }

    static CompletionStage<Response> done(Future<?> work) {
        return work.map(result -> done()).toCompletionStage();
    }

    /** The answer to a PUT: 201 for something new, 204 for something that was there. */
    static Response put(boolean existed) {
        return existed ? done() : Response.status(201).build();
    }

    static Response json(int status, JsonNode body) {
        return Response.status(status)
                .type(MediaType.APPLICATION_JSON)
                .entity(Json.bytes(body))
                .build();
    }
}
