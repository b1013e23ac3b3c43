package quarry.operator.crd;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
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
public final class Permission extends TopologyResource<Permission.Spec> {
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

            @Required @JsonPropertyDescription("Regular expressions for names. One that is left out allows nothing.")
            Patterns permissions)
            implements Grant {}

    public record Patterns(
            @Default("\"\"") String configure,
            @Default("\"\"") String write,
            @Default("\"\"") String read) {
        public static final Patterns ALL = new Patterns(".*", ".*", ".*");
    }

    @Override
    public Entry entry(Logins logins) {
        return Entry.permission(spec.vhost, spec.username(key(), logins), spec.permissions);
    }

    @Override
    Route route(String user) {
        return route("permissions", spec.vhost).named("user", user);
    }

    @Override
    public Optional<String> vhost() {
        return Optional.of(spec.vhost);
    }
}
