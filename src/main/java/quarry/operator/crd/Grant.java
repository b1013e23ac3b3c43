package quarry.operator.crd;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A spec that gives rights to a user, whom it names either directly or through a {@link User} resource. */
interface Grant extends TopologyResource.InCluster {
    String ONE_USER = "has(self.user) != has(self.userReference)";
    String NOT_ONE_USER = "give either user or userReference";

    @Nullable
    String user();

    @Nullable
    Named userReference();

    default String username(Key resource, Logins logins) {
        Named reference = userReference();
        return reference == null
                ? Objects.requireNonNull(user())
                : logins.of(resource.sibling(reference.name())).username();
    }
}
