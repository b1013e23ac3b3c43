package quarry.operator.crd;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** A status condition, in the shape that {@code kubectl wait} and GitOps tools read. */
public record Condition(String type, String status, String reason, String message, String lastTransitionTime) {
    public static Condition of(String type, boolean holds, String reason, String message) {
        String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
        return new Condition(type, holds ? "True" : "False", reason, message, now);
    }

    public boolean holds() {
        return status.equals("True");
    }

    /** Keeps the time of an earlier condition that it does not reverse. */
    public Condition after(List<Condition> earlier) {
        return earlier.stream()
                .filter(other -> other.type.equals(type) && other.status.equals(status))
                .map(other -> new Condition(type, status, reason, message, other.lastTransitionTime))
                .findAny()
                .orElse(this);
    }
}
