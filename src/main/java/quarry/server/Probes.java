package quarry.server;

import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.Locale;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;
import org.eclipse.microprofile.health.Startup;
import quarry.server.Node.State;

/** The start-up and readiness probes. Liveness needs no check: an event loop answers it, and a failed store halts. */
@Singleton
final class Probes {
    private final Node node;

    Probes(Node node) {
        this.node = node;
    }

    @Produces
    @Startup
    HealthCheck started() {
        return () -> response("started", node.state() != State.STARTING);
    }

    @Produces
    @Readiness
    HealthCheck ready() {
        return () -> response("serving", node.refusal().isEmpty());
    }

    private HealthCheckResponse response(String name, boolean up) {
        return HealthCheckResponse.named(name)
                .status(up)
                .withData("state", node.state().name().toLowerCase(Locale.ROOT))
                .withData("refusal", node.refusal().orElse("none"))
                .build();
    }
}
