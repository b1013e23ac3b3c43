package quarry.operator.crd;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Required;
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
@AdditionalPrinterColumn(name = "Username", jsonPath = ".status.username")
public final class User extends TopologyResource<User.Spec> {
    public record Spec(
            @Required ClusterReference clusterReference,

            @Default("[]") @JsonPropertyDescription("Such as management, policymaker, monitoring or administrator.")
            List<String> tags,

            @JsonPropertyDescription(
                    "A Secret with username, and password or passwordHash. What it lacks is generated.")
            @Nullable
            Named importCredentialsSecret,

            @Nullable Limits limits)
            implements InCluster {}

    public record Limits(
            @Nullable Long connections, @Nullable Long channels) {}

    /** The Secret in which applications find the login. */
    public Key credentials() {
        return key().suffixed("-user-credentials");
    }

    @Override
    public Entry entry(Logins logins) {
        Limits limits = Objects.requireNonNullElse(spec.limits, new Limits(null, null));
        Entry entry = Entry.user(logins.of(this), spec.tags);
        entry.json()
                .putObject("limits")
                .put("max-connections", Entry.limit(limits.connections))
                .put("max-channels", Entry.limit(limits.channels));
        return entry;
    }

    @Override
    Route route(String user) {
        return Route.ROOT.then("users").named("user", user);
    }

    @Override
    public Optional<String> vhost() {
        return Optional.empty();
    }
}
