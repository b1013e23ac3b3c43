package quarry.operator.crd;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import quarry.ctl.Api;
import quarry.ctl.Route;

/** A resource that declares one thing in a cluster's broker. */
@AdditionalPrinterColumn(name = "Cluster", jsonPath = ".spec.clusterReference.name")
public abstract class TopologyResource<S extends TopologyResource.InCluster> extends QuarryResource<S, TopologyStatus> {
    public static final List<Class<? extends TopologyResource<?>>> KINDS = List.of(
            Vhost.class,
            User.class,
            Permission.class,
            TopicPermission.class,
            Exchange.class,
            Queue.class,
            Binding.class,
            Policy.class,
            OperatorPolicy.class);

    public interface InCluster {
        ClusterReference clusterReference();
    }

    public abstract Entry entry(Logins logins);

    /** The path of what it declares. Only a kind that is about a user heeds the name. */
    abstract Route route(String user);

    /** The vhost that it is or lives in. */
    public abstract Optional<String> vhost();

    /** Equal for resources that declare the same thing. */
    public Object identity(String user) {
        return route(user).path();
    }

    public boolean deletesWithResource() {
        return true;
    }

    public void deleteFrom(Api broker, String user) {
        broker.deleteIfPresent(route(user));
    }

    public Key cluster() {
        ClusterReference reference = spec.clusterReference();
        return new Key(Objects.requireNonNullElse(reference.namespace(), key().namespace()), reference.name());
    }

    public TopologyStatus statusOrNone() {
        return Objects.requireNonNullElse(status, TopologyStatus.NONE);
    }

    /** What queues and exchanges have in common. */
    interface Endpoint extends InCluster {
        String vhost();

        String name();

        @Nullable
        String type();

        boolean durable();

        boolean autoDelete();

        @Nullable
        ObjectNode arguments();

        default Entry entryIn(String section) {
            return new Entry(
                    section,
                    Entry.object()
                            .put("vhost", vhost())
                            .put("name", name())
                            .put("type", type())
                            .put("durable", durable())
                            .put("auto_delete", autoDelete())
                            .set("arguments", arguments()));
        }
    }

    static Route route(String collection, String vhost) {
        return Route.ROOT.then(collection).named("vhost", vhost);
    }
}
