package quarry.operator.crd;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import quarry.ctl.Route;

@Group(QuarryResource.GROUP)
@Version(QuarryResource.VERSION)
@Categories(QuarryResource.CATEGORY)
public final class Vhost extends TopologyResource<Vhost.Spec> {
    public record Spec(
            @Required ClusterReference clusterReference,

            @Required @Size(min = 1, max = MAX_NAME) @ValidationRule(value = UNCHANGED, message = IMMUTABLE)
            String name,

            @Nullable String description,
            @Default("[]") List<String> tags,
            @Default("false") boolean tracing,

            @JsonPropertyDescription("classic, the default, or quorum.") @Nullable
            String defaultQueueType,

            @Nullable Limits limits,

            @Default("retain")
            @JsonPropertyDescription("With delete, the vhost goes with this resource, and so do all its messages.")
            DeletionPolicy deletionPolicy)
            implements InCluster {}

    public record Limits(
            @Nullable Long connections, @Nullable Long queues) {}

    @Override
    public Entry entry(Logins logins) {
        Limits limits = Objects.requireNonNullElse(spec.limits, new Limits(null, null));
        ObjectNode json = Entry.object()
                .put("name", spec.name)
                .put("description", spec.description)
                .put("tracing", spec.tracing)
                .put("default_queue_type", spec.defaultQueueType);
        spec.tags.forEach(json.putArray("tags")::add);
        json.putObject("limits")
                .put("max-connections", Entry.limit(limits.connections))
                .put("max-queues", Entry.limit(limits.queues));
        return new Entry("vhosts", json);
    }

    @Override
    Route route(String user) {
        return route("vhosts", spec.name);
    }

    @Override
    public Optional<String> vhost() {
        return Optional.of(spec.name);
    }

    @Override
    public boolean deletesWithResource() {
        return spec.deletionPolicy == DeletionPolicy.DELETE;
    }
}
