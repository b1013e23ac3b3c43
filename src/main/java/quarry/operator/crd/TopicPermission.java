package quarry.operator.crd;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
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
import quarry.ctl.Route;

@Group(QuarryResource.GROUP)
@Version(QuarryResource.VERSION)
@Categories(QuarryResource.CATEGORY)
@AdditionalPrinterColumn(name = "Username", jsonPath = ".status.username")
public final class TopicPermission extends TopologyResource<TopicPermission.Spec> {
    @ValidationRule(value = Grant.ONE_USER, message = Grant.NOT_ONE_USER)
    public record Spec(
            @Required ClusterReference clusterReference,

            @Size(min = 1, max = MAX_NAME) @JsonPropertyDescription("The user's name in the broker.") @Nullable
            String user,

            @JsonPropertyDescription("A User resource.") @Nullable
            Named userReference,

            @Required
            @Size(min = 1, max = MAX_NAME)
            @ValidationRule(value = UNCHANGED, message = IMMUTABLE)
            @PrinterColumn(name = "Vhost")
            String vhost,

            @Required @JsonPropertyDescription("Regular expressions for the routing keys of one topic exchange.")
            Patterns permissions)
            implements Grant {}

    public record Patterns(
            @Required @Size(min = 1, max = MAX_NAME) @ValidationRule(value = UNCHANGED, message = IMMUTABLE)
            String exchange,

            @Default("\"\"") String write,
            @Default("\"\"") String read) {}

    @Override
    public Entry entry(Logins logins) {
        String user = spec.username(key(), logins);
        ObjectNode json = Entry.object()
                .put("vhost", spec.vhost)
                .put("user", user)
                .put("exchange", spec.permissions.exchange)
                .put("write", spec.permissions.write)
                .put("read", spec.permissions.read);
        return new Entry("topic_permissions", json, user);
    }

    @Override
    Route route(String user) {
        return route("topic-permissions", spec.vhost).named("user", user).named("exchange", spec.permissions.exchange);
    }

    @Override
    public Optional<String> vhost() {
        return Optional.of(spec.vhost);
    }
}
