package quarry.operator;

import java.util.List;
import java.util.Optional;
import org.jboss.logging.Logger;
import quarry.operator.WorkQueue.Outcome;
import quarry.operator.crd.Condition;
import quarry.operator.crd.Key;
import quarry.operator.crd.Named;
import quarry.operator.crd.QuarryCluster;

/** Runs a {@link ClusterRound} and writes what came of it into the cluster's status. */
final class ClusterReconciler implements WorkQueue.Reconciler {
    private static final Logger LOG = Logger.getLogger(ClusterReconciler.class);

    private final Kubernetes kubernetes;
    private final Watched<QuarryCluster> clusters;
    private final String defaultImage;
    private final Brokers brokers;

    ClusterReconciler(Kubernetes kubernetes, Watched<QuarryCluster> clusters, String defaultImage) {
        this.kubernetes = kubernetes;
        this.clusters = clusters;
        this.defaultImage = defaultImage;
        this.brokers = new Brokers(new Secrets(kubernetes));
    }

    @Override
    public Outcome reconcile(Key key) {
        QuarryCluster cluster = clusters.find(QuarryCluster.class, key).orElse(null);
        if (cluster == null || cluster.beingDeleted()) {
            brokers.forget(key);
            return Outcome.GONE;
        }
        List<NodePod> pods = NodePod.list(kubernetes, key);
        var objects = new ClusterObjects(kubernetes, cluster, defaultImage);
        Optional<NotReady> obstacle = NotReady.from(new ClusterRound(kubernetes, brokers, cluster, objects, pods)::run);
        report(cluster, pods, obstacle);
        return obstacle.isEmpty() || cluster.getSpec().replicas() == 0 ? Outcome.SETTLED : Outcome.UNFINISHED;
    }

    private void report(QuarryCluster cluster, List<NodePod> pods, Optional<NotReady> obstacle) {
        int serving = (int) pods.stream().filter(NodePod::ready).count();
        Condition ready = obstacle.map(NotReady::condition)
                .orElseGet(() -> Condition.of(NotReady.CONDITION, true, "Running", "all nodes are ready"));
        Condition available = Condition.of("Available", serving > 0, serving > 0 ? "Serving" : "NoNodeReady", "");
        List<Condition> earlier = cluster.conditions();
        if (!earlier.contains(ready.after(earlier))) {
            LOG.infof("Cluster %s: %s", cluster.key(), ready.message());
        }
        clusters.setStatus(
                cluster,
                new QuarryCluster.Status(
                        cluster.getMetadata().getGeneration(),
                        List.of(ready.after(earlier), available.after(earlier)),
                        serving,
                        new Named(BuiltInUsers.adminSecret(cluster.key()).name())));
    }
}
