package quarry.operator;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;
import quarry.operator.crd.Key;
import quarry.operator.crd.QuarryCluster;
import quarry.operator.crd.TopologyResource;

/** The operator as a process: it takes the lease, watches the resources, and wakes the reconcilers. */
public final class Operator {
    private static final Logger LOG = Logger.getLogger(Operator.class);

    private static final String LEASE = "quarry-operator";
    private static final Duration LEASE_DURATION = Duration.ofSeconds(30);

    private final Kubernetes kubernetes;
    private final Optional<String> podName = Optional.ofNullable(System.getenv("HOSTNAME"));
    private final CompletableFuture<String> failure = new CompletableFuture<>();

    private Operator(Kubernetes kubernetes) {
        this.kubernetes = kubernetes;
    }

    /** Returns only when it cannot go on, with the reason. */
    public static String run(@Nullable String image, Duration resync) {
        OperatorLog.open();
        try {
            var operator = new Operator(new Kubernetes());
            String defaultImage = Objects.requireNonNullElseGet(image, operator::ownImage);
            operator.awaitLease();
            operator.watch(defaultImage, resync);
            LOG.infof("The operator is running, with the default image %s", defaultImage);
            return operator.failure.join();
        } catch (KubernetesClientException e) {
            return Kubernetes.describe(e);
        } catch (NotReady e) {
            return e.explanation;
        }
    }

    private String ownImage() {
        return podName.flatMap(name -> kubernetes.find(Kind.POD, new Key(kubernetes.ownNamespace(), name)))
                // By name, since a sidecar may have been put first.
                .map(pod -> Kubernetes.element(pod.at("/spec/containers"), "name", "operator")
                        .path("image")
                        .textValue())
                .orElseThrow(() -> NotReady.failed("outside its Deployment, the operator needs --image"));
    }

    private void awaitLease() {
        Key lease = new Key(kubernetes.ownNamespace(), LEASE);
        // The election retries in silence, so a lack of rights or of a connection has to show here.
        kubernetes.find(Kind.LEASE, lease);
        Runnable release = new OperatorLease(
                        lease,
                        podName.orElse("operator") + "_" + UUID.randomUUID(),
                        LEASE_DURATION,
                        () -> failure.complete("the operator no longer holds the lease " + LEASE))
                .acquire(kubernetes.client);
        Runtime.getRuntime().addShutdownHook(new Thread(release, "release-lease"));
    }

    private void watch(String defaultImage, Duration resync) {
        var clusters = new Watched<QuarryCluster>(kubernetes);
        var topology = new Watched<TopologyResource<?>>(kubernetes);
        var clusterWork = new WorkQueue(new ClusterReconciler(kubernetes, clusters, defaultImage), resync);
        var topologyWork = new WorkQueue(new TopologyReconciler(kubernetes, clusters, topology, resync), resync);
        Consumer<Key> wakeBoth = cluster -> {
            clusterWork.wake(cluster);
            topologyWork.wake(cluster);
        };

        stopWith(clusters.watch(QuarryCluster.class, cluster -> wakeBoth.accept(cluster.key())));
        TopologyResource.KINDS.forEach(
                kind -> stopWith(topology.watch(kind, resource -> topologyWork.wake(resource.cluster()))));
        stopWith(NodePod.watch(kubernetes, wakeBoth));
        // Only now, or a cluster that has not been listed yet would count as gone.
        clusterWork.start();
        topologyWork.start();
    }

    /** An informer reconnects by itself. If it gives up, a restart is better than a stale view. */
    private void stopWith(SharedIndexInformer<?> informer) {
        informer.stopped()
                .whenComplete((stopped, cause) -> failure.complete(
                        "the watch on " + informer.getApiTypeClass().getSimpleName() + " ended: " + cause));
    }
}
