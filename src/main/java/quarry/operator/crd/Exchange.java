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
public final class Exchange extends TopologyResource<Exchange.Spec> {
    private static final String HOLDS_MESSAGES = "x-delayed-message";

    public record Spec(
            @Required ClusterReference clusterReference,

            @Required @Size(min = 1, max = MAX_NAME) @ValidationRule(value = UNCHANGED, message = IMMUTABLE)
            String name,

            @Default("/")
            @Size(min = 1, max = MAX_NAME)
            @ValidationRule(value = UNCHANGED, message = IMMUTABLE)
            @PrinterColumn(name = "Vhost")
            String vhost,

            @Default("direct") @PrinterColumn(name = "Type") String type,
            @Default("true") boolean durable,
            @Default("false") boolean autoDelete,
            @Nullable ObjectNode arguments,

            @JsonPropertyDescription(
                    "By default retain for x-delayed-message, which holds messages, and delete for other types.")
            @Nullable
            DeletionPolicy deletionPolicy)
            implements Endpoint {}

    @Override
    public Entry entry(Logins logins) {
        return spec.entryIn("exchanges");
    }

    @Override
    Route route(String user) {
        return route("exchanges", spec.vhost).named("exchange", spec.name);
    }

    @Override
    public Optional<String> vhost() {
        return Optional.of(spec.vhost);
    }

    @Override
    public boolean deletesWithResource() {
        return spec.deletionPolicy == null
                ? !spec.type.equals(HOLDS_MESSAGES)
                : spec.deletionPolicy == DeletionPolicy.DELETE;
    }

    /** The broker's type decides, since the one in the spec may be a change that it has refused. */
    @Override
    public void deleteFrom(Api broker, String user) {
        boolean holdsMessages = broker.find(route(user))
                .filter(exchange -> exchange.path("type").asText().equals(HOLDS_MESSAGES))
                .isPresent();
        if (!holdsMessages || spec.deletionPolicy == DeletionPolicy.DELETE) {
            super.deleteFrom(broker, user);
        }
    }
}
