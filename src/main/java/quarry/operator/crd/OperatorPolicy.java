package quarry.operator.crd;

import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.Optional;
import quarry.ctl.Route;

@Group(QuarryResource.GROUP)
@Version(QuarryResource.VERSION)
@Categories(QuarryResource.CATEGORY)
public final class OperatorPolicy extends TopologyResource<Policy.Spec> {
    @Override
    public Entry entry(Logins logins) {
        return new Entry(
                "parameters",
                Entry.object()
                        .put("component", "operator_policy")
                        .put("vhost", spec.vhost())
                        .put("name", spec.name())
                        .set("value", spec.rules("queues")));
    }

    @Override
    Route route(String user) {
        return route("operator-policies", spec.vhost()).named("operator policy", spec.name());
    }

    @Override
    public Optional<String> vhost() {
        return Optional.of(spec.vhost());
    }
}
