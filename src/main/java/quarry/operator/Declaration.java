package quarry.operator;

import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import quarry.ctl.Api;
import quarry.operator.crd.Condition;
import quarry.operator.crd.Entry;
import quarry.operator.crd.Logins;
import quarry.operator.crd.Named;
import quarry.operator.crd.QuarryCluster;
import quarry.operator.crd.QuarryResource;
import quarry.operator.crd.TopologyResource;
import quarry.operator.crd.TopologyStatus;
import quarry.operator.crd.User;

/** One topology resource on its way through one round. Its steps may run on different threads, one after another. */
final class Declaration {
    private static final Logger LOG = Logger.getLogger(Declaration.class);

    private static final String FINALIZER = QuarryResource.GROUP + "/delete-from-broker";

    private final Watched<TopologyResource<?>> resources;
    private final TopologyStatus before;
    private final boolean deleting;
    private TopologyResource<?> resource;
    private Optional<Entry> entry = Optional.empty();
    private Optional<NotReady> obstacle = Optional.empty();
    private boolean needsRetry;

    /** Whether its deletion has nothing left to wait for. */
    private boolean released;

    Declaration(Watched<TopologyResource<?>> resources, TopologyResource<?> resource, Optional<QuarryCluster> cluster) {
        this.resources = resources;
        this.resource = resource;
        this.before = resource.statusOrNone();
        this.deleting = resource.beingDeleted();
        String namespace = resource.key().namespace();
        if (cluster.filter(found -> found.allows(namespace)).isEmpty()) {
            // The same words for both, so that nobody learns which clusters another namespace has.
            String proviso = namespace.equals(resource.cluster().namespace())
                    ? ""
                    : " with " + namespace + " in its allowedNamespaces";
            stop(new NotReady("ClusterMissing", "there is no QuarryCluster " + resource.cluster() + proviso));
        }
        released = deleting
                && (obstacle.isPresent()
                        || !before.declared()
                        || !resource.deletesWithResource()
                        || !resource.hasFinalizer(FINALIZER));
    }

    /** Whether it has business with the broker. */
    boolean isOpen() {
        return obstacle.isEmpty() && !released;
    }

    /** The broker cannot be used. If that is new, a status that is about the present spec stays as it is. */
    void interrupt(NotReady cause, boolean isBrief) {
        entry = Optional.empty();
        if (!isBrief || before.observedGeneration() != resource.getMetadata().getGeneration()) {
            stop(new NotReady("ClusterUnavailable", cause.explanation));
        }
    }

    void stop(NotReady cause) {
        obstacle = obstacle.or(() -> Optional.of(cause));
    }

    /** The finalizer comes first, so that nothing is in the broker that a deletion could leave behind. */
    void prepare(Logins logins) {
        if (!deleting
                && write(
                        () -> resource = resources.setFinalizer(resource, FINALIZER, resource.deletesWithResource()))) {
            NotReady.from(() -> entry = Optional.of(checked(resource.entry(logins))))
                    .ifPresent(this::stop);
        }
    }

    private static Entry checked(Entry entry) {
        if (BuiltInUsers.includes(entry.username())) {
            throw new NotReady("Refused", "the user '" + entry.username() + "' is the operator's to manage");
        }
        return entry;
    }

    Optional<Entry> entry() {
        return entry;
    }

    Optional<String> vhost() {
        return resource.vhost();
    }

    private String formerUser() {
        return Objects.requireNonNullElse(before.username(), "");
    }

    private Optional<Entry> accepted() {
        return entry.filter(any -> obstacle.isEmpty());
    }

    /** What the deletion of another resource must leave in the broker. */
    Stream<Object> claims() {
        Optional<String> former = Optional.of(formerUser()).filter(user -> before.declared() && !deleting);
        return accepted().map(Entry::username).or(() -> former).map(resource::identity).stream();
    }

    /** Deletes what it declared, if the resource is going or is now about another user. */
    void cleanUp(Api broker, Set<Object> claimed) {
        if (before.declared() && !claimed.contains(resource.identity(formerUser()))) {
            NotReady.from(() -> resource.deleteFrom(broker, formerUser()))
                    .ifPresentOrElse(
                            cause -> stop(new NotReady("DeletionWaits", cause.explanation)),
                            () -> LOG.infof("Cluster %s: deleted what %s had declared", resource.cluster(), this));
        }
        released = deleting && obstacle.isEmpty();
    }

    void report() {
        if (released) {
            write(() -> resources.setFinalizer(resource, FINALIZER, false));
        } else if (obstacle.isPresent() || entry.isPresent()) {
            write(() -> resources.setStatus(resource, status()));
        }
    }

    private TopologyStatus status() {
        Condition ready = obstacle.map(NotReady::condition)
                .orElseGet(() -> Condition.of(NotReady.CONDITION, true, "Declared", ""));
        String username = accepted().map(Entry::username).orElse(formerUser());
        return new TopologyStatus(
                resource.getMetadata().getGeneration(),
                List.of(ready.after(before.conditions())),
                before.declared() || accepted().isPresent(),
                username.isEmpty() ? null : username,
                resource instanceof User user && entry.isPresent()
                        ? new Named(user.credentials().name())
                        : before.credentials());
    }

    private boolean write(Runnable request) {
        try {
            request.run();
            return true;
        } catch (KubernetesClientException e) {
            needsRetry = true;
            if (!Kubernetes.wasOutrun(e)) {
                LOG.warnf("Cannot update %s: %s", this, Kubernetes.describe(e));
            }
            return false;
        }
    }

    boolean needsRetry() {
        return needsRetry;
    }

    @Override
    public String toString() {
        return resource.getKind() + " " + resource.key();
    }
}
