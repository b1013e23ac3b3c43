package quarry.operator;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import quarry.operator.crd.Key;

/**
 * What the operator needs to know of a node's pod.
 *
 * @param started whether the broker runs, be it still waiting for its cluster
 * @param tlsSecret the Secret that it serves TLS from, which during an update is not the one in the spec
 */
record NodePod(
        Key key,
        String ip,
        String revision,
        boolean started,
        boolean ready,
        boolean terminating,
        Optional<Key> tlsSecret) {
    static final String TLS_VOLUME = "tls";

    private static final String CLUSTER_LABEL = "app.kubernetes.io/instance";
    private static final Map<String, String> LABELS =
            Map.of("app.kubernetes.io/name", "quarry", "app.kubernetes.io/managed-by", "quarry-operator");

    /** Those of the pods, and of everything else that belongs to a cluster. */
    static Map<String, String> labelsOf(Key cluster) {
        Map<String, String> labels = new TreeMap<>(LABELS);
        labels.put(CLUSTER_LABEL, cluster.name());
        return labels;
    }

    /** In the order of their numbers. They are read afresh, since it is on their word that another is stopped. */
    static List<NodePod> list(Kubernetes kubernetes, Key cluster) {
        return kubernetes.list(Kind.POD, cluster.namespace(), labelsOf(cluster)).stream()
                .map(pod -> read(cluster, pod))
                .filter(pod -> Members.isNodeName(cluster, pod.name()))
                .sorted(Comparator.comparing((NodePod pod) -> pod.name().length())
                        .thenComparing(NodePod::name))
                .toList();
    }

    private static NodePod read(Key cluster, JsonNode pod) {
        boolean terminating = Kubernetes.isTerminating(pod);
        return new NodePod(
                cluster.sibling(pod.at("/metadata/name").asText()),
                pod.at("/status/podIP").asText(),
                pod.at("/metadata/labels/controller-revision-hash").asText(),
                !terminating
                        && Kubernetes.element(pod.at("/status/containerStatuses"), "name", "quarry")
                                .path("started")
                                .asBoolean(),
                !terminating
                        && Kubernetes.element(pod.at("/status/conditions"), "type", "Ready")
                                .path("status")
                                .asText()
                                .equals("True"),
                terminating,
                Optional.ofNullable(Kubernetes.element(pod.at("/spec/volumes"), "name", TLS_VOLUME)
                                .at("/secret/secretName")
                                .textValue())
                        .map(cluster::sibling));
    }

    /** Tells the cluster of each pod that comes, changes or goes. */
    static SharedIndexInformer<?> watch(Kubernetes kubernetes, Consumer<Key> onChange) {
        return kubernetes
                .all(Kind.POD)
                .inAnyNamespace()
                .withLabels(LABELS)
                .withLabel(CLUSTER_LABEL)
                .inform(new ResourceEventHandler<>() {
                    @Override
                    public void onAdd(GenericKubernetesResource pod) {
                        ObjectMeta metadata = pod.getMetadata();
                        onChange.accept(new Key(
                                metadata.getNamespace(),
                                Objects.requireNonNull(metadata.getLabels().get(CLUSTER_LABEL))));
                    }

                    @Override
                    public void onUpdate(GenericKubernetesResource before, GenericKubernetesResource after) {
                        onAdd(after);
                    }

                    @Override
                    public void onDelete(GenericKubernetesResource pod, boolean missed) {
                        onAdd(pod);
                    }
                });
    }

    /** Whether the revision has pods, of which none has started. It must not spread, since it may be what stops them. */
    static boolean isUnproven(String revision, List<NodePod> pods) {
        List<NodePod> trying = pods.stream()
                .filter(pod -> !pod.terminating && pod.revision.equals(revision))
                .toList();
        return !trying.isEmpty() && trying.stream().noneMatch(NodePod::started);
    }

    String name() {
        return key.name();
    }
}
