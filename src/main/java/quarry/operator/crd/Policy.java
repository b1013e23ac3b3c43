package quarry.operator.crd;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.crd.generator.annotation.PrinterColumn;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import quarry.ctl.Route;

@Group(QuarryResource.GROUP)
@Version(QuarryResource.VERSION)
@Categories(QuarryResource.CATEGORY)
public final class Policy extends TopologyResource<Policy.Spec> {
    public record Spec(
            @Required ClusterReference clusterReference,

            @Required @Size(min = 1, max = MAX_NAME) @ValidationRule(value = UNCHANGED, message = IMMUTABLE)
            String name,

            @Default("/")
            @Size(min = 1, max = MAX_NAME)
            @ValidationRule(value = UNCHANGED, message = IMMUTABLE)
            @PrinterColumn(name = "Vhost")
            String vhost,

            @Required @PrinterColumn(name = "Pattern") @JsonPropertyDescription("A regular expression for names.")
            String pattern,

            @JsonPropertyDescription(
                    "all, exchanges, queues, classic_queues or quorum_queues. By default all, and for an OperatorPolicy queues.")
            @Nullable
            String applyTo,

            @Default("0") long priority,
            @Required ObjectNode definition)
            implements InCluster {
        ObjectNode rules(String defaultScope) {
            return Entry.object()
                    .put("pattern", pattern)
                    .put("apply-to", Objects.requireNonNullElse(applyTo, defaultScope))
                    .put("priority", priority)
                    .set("definition", definition);
        }
    }

    @Override
    public Entry entry(Logins logins) {
        return new Entry("policies", spec.rules("all").put("vhost", spec.vhost).put("name", spec.name));
    }

    @Override
    Route route(String user) {
        return route("policies", spec.vhost).named("policy", spec.name);
    }

    @Override
    public Optional<String> vhost() {
        return Optional.of(spec.vhost);
    }
}
