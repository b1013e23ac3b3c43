package quarry.operator;

import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Optional;
import quarry.ctl.Failure;
import quarry.operator.crd.Condition;

/** Ends the work on a resource for this round, with what its status should say. */
final class NotReady extends RuntimeException {
    private static final long serialVersionUID = 1;

    static final String CONDITION = "Ready";

    final String reason;
    final String explanation;

    NotReady(String reason, String explanation) {
        super(explanation, null, false, false);
        this.reason = reason;
        this.explanation = explanation;
    }

    static NotReady failed(String explanation) {
        return new NotReady("Failed", explanation);
    }

    /** Runs a step, and gives what kept it from finishing, be that the broker, the API server or the step itself. */
    static Optional<NotReady> from(Runnable step) {
        try {
            step.run();
            return Optional.empty();
        } catch (NotReady e) {
            return Optional.of(e);
        } catch (Failure e) {
            return Optional.of(failed(e.reason));
        } catch (KubernetesClientException e) {
            return Optional.of(failed(Kubernetes.describe(e)));
        }
    }

    Condition condition() {
        return Condition.of(CONDITION, false, reason, explanation);
    }
}
