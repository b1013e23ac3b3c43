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
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import quarry.ctl.Api;
import quarry.ctl.Route;

@Group(QuarryResource.GROUP)
@Version(QuarryResource.VERSION)
@Categories(QuarryResource.CATEGORY)
public final class Queue extends TopologyResource<Queue.Spec> {
    public record Spec(
            @Required ClusterReference clusterReference,

            @Required @Size(min = 1, max = MAX_NAME) @ValidationRule(value = UNCHANGED, message = IMMUTABLE)
            String name,

            @Default("/")
            @Size(min = 1, max = MAX_NAME)
            @ValidationRule(value = UNCHANGED, message = IMMUTABLE)
            @PrinterColumn(name = "Vhost")
            String vhost,

            @PrinterColumn(name = "Type")
            @JsonPropertyDescription("classic or quorum. By default, the vhost's default.")
            @Nullable
            String type,

            @Default("true") boolean durable,
            @Default("false") boolean autoDelete,
            @Nullable ObjectNode arguments,

            @Default("retain")
            @JsonPropertyDescription("With delete, the queue and its messages go with this resource.")
            DeletionPolicy deletionPolicy,

            @Default("false") @JsonPropertyDescription("A deletion waits until the queue has no messages.")
            boolean deleteIfEmpty,

            @Default("false") @JsonPropertyDescription("A deletion waits until the queue has no consumers.")
            boolean deleteIfUnused)
            implements Endpoint {}

    @Override
    public Entry entry(Logins logins) {
        return spec.entryIn("queues");
    }

    @Override
    Route route(String user) {
        return route("queues", spec.vhost).named("queue", spec.name);
    }

    @Override
    public Optional<String> vhost() {
        return Optional.of(spec.vhost);
    }

    @Override
    public boolean deletesWithResource() {
        return spec.deletionPolicy == DeletionPolicy.DELETE;
    }

    @Override
    public void deleteFrom(Api broker, String user) {
        broker.deleteIfPresent(
                route(user).query("if-empty", spec.deleteIfEmpty).query("if-unused", spec.deleteIfUnused));
    }
}
