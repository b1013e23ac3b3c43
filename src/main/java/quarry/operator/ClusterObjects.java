package quarry.operator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import quarry.operator.crd.DeletionPolicy;
import quarry.operator.crd.Key;
import quarry.operator.crd.QuarryCluster;

/** Keeps the Kubernetes objects of one cluster as they should be. */
final class ClusterObjects {
    static final String CLUSTER_SECRET = "clusterSecret";

    private final Kubernetes kubernetes;
    private final Secrets secrets;
    private final QuarryCluster cluster;
    private final Key key;
    private final Manifests manifests;

    ClusterObjects(Kubernetes kubernetes, QuarryCluster cluster, String defaultImage) {
        this.kubernetes = kubernetes;
        this.secrets = new Secrets(kubernetes);
        this.cluster = cluster;
        this.key = cluster.key();
        this.manifests = new Manifests(kubernetes, cluster, defaultImage);
    }

    /** For a new cluster, those that will found it. */
    Members members() {
        return findOwn(Kind.CONFIG_MAP, Members.configMap(key))
                .map(Members::read)
                .orElseGet(() -> Members.recover(
                        volumes(),
                        cluster.getSpec().replicas(),
                        findOwn(Kind.STATEFUL_SET, key)
                                .filter(Manifests::isClustered)
                                .isPresent()));
    }

    void save(Members members) {
        apply(
                Kind.CONFIG_MAP,
                withVolumes(members.write(manifests.blank(Kind.CONFIG_MAP, Members.configMap(key)), key)));
        volumes().stream().filter(claim -> !Kubernetes.isTerminating(claim)).forEach(claim -> mark(claim, members));
    }

    /** Gives a volume its copy of the members, and its owner. That is never the StatefulSet, which is replaceable. */
    private void mark(JsonNode claim, Members members) {
        ObjectNode wanted = withVolumes(members.annotate(
                Kind.VOLUME_CLAIM.blank(key.sibling(claim.at("/metadata/name").asText()), Map.of())));
        String uid = cluster.getMetadata().getUid();
        if (!Members.annotatedOn(claim).equals(Optional.of(members))
                || Owners.uidsOf(claim).contains(uid) != Owners.uidsOf(wanted).contains(uid)) {
            // Fails if the claim has gone meanwhile, and creates none.
            wanted.withObjectProperty("metadata").set("uid", claim.at("/metadata/uid"));
            kubernetes.apply(Kind.VOLUME_CLAIM, wanted);
        }
    }

    void generateSecrets() {
        generate(BuiltInUsers.internalSecret(key), () -> {
            // With new values, the operator could not log in, and a node that restarts would be a stranger to the rest.
            if (!volumes().isEmpty()) {
                throw new NotReady(
                        "SecretMissing",
                        "the cluster has volumes, but the Secret %s that goes with them is gone"
                                .formatted(BuiltInUsers.internalSecret(key)));
            }
            return Map.of(
                    Secrets.USERNAME,
                    BuiltInUsers.OPERATOR,
                    Secrets.PASSWORD,
                    Secrets.randomPassword(),
                    CLUSTER_SECRET,
                    Secrets.randomPassword());
        });
        generate(
                BuiltInUsers.adminSecret(key),
                () -> Map.of(
                        Secrets.USERNAME,
                        BuiltInUsers.ADMIN,
                        Secrets.PASSWORD,
                        Secrets.randomPassword(),
                        "host",
                        key.name() + "." + key.namespace() + ".svc"));
    }

    /** One that the user has provided is left alone. */
    private void generate(Key secret, Supplier<Map<String, String>> values) {
        Optional<Secrets.Secret> existing = secrets.find(secret);
        if (existing.isEmpty()) {
            kubernetes.create(Kind.SECRET, Secrets.fill(manifests.blank(Kind.SECRET, secret), values.get()));
        }
        if (existing.map(found -> isLabelled(found.json())).orElse(true)) {
            apply(Kind.SECRET, withVolumes(manifests.blank(Kind.SECRET, secret)));
        }
    }

    /** Gives the revision that the pods should have, once the StatefulSet's controller has worked it out. */
    Optional<String> applyWorkload(Members members) {
        apply(Kind.SERVICE, Owners.give(manifests.nodesService(), cluster));
        apply(Kind.SERVICE, Owners.give(manifests.clientService(), cluster));
        apply(Kind.DISRUPTION_BUDGET, Owners.give(manifests.disruptionBudget(), cluster));

        ObjectNode wanted = Owners.give(manifests.statefulSet(members), cluster);
        // Kubernetes lets nobody change these; growVolumes sees to the volumes themselves.
        findOwn(Kind.STATEFUL_SET, key)
                .ifPresent(existing -> wanted.withObjectProperty("spec")
                        .set("volumeClaimTemplates", existing.at("/spec/volumeClaimTemplates")));
        JsonNode applied = kubernetes.apply(Kind.STATEFUL_SET, wanted);
        return Optional.of(applied.at("/status/updateRevision").asText())
                .filter(revision -> applied.at("/status/observedGeneration").asLong()
                        == applied.at("/metadata/generation").asLong());
    }

    void growVolumes() {
        String wanted = cluster.getSpec().persistence().storage();
        for (JsonNode claim : volumes()) {
            if (new Quantity(claim.at("/spec/resources/requests/storage").asText()).compareTo(new Quantity(wanted))
                    < 0) {
                ObjectNode patch = JsonNodeFactory.instance.objectNode();
                patch.withObject("/spec/resources/requests").put("storage", wanted);
                kubernetes.merge(
                        Kind.VOLUME_CLAIM,
                        key.sibling(claim.at("/metadata/name").asText()),
                        patch);
            }
        }
    }

    /** Kubernetes holds the deletion back for as long as the node's pod exists. */
    void deleteVolume(String node) {
        kubernetes.delete(Kind.VOLUME_CLAIM, key.sibling("data-" + node));
    }

    private List<ObjectNode> volumes() {
        return kubernetes.list(Kind.VOLUME_CLAIM, key.namespace(), NodePod.labelsOf(key));
    }

    /** The volumes, and what they are useless without, stay or go together. */
    private ObjectNode withVolumes(ObjectNode object) {
        return cluster.getSpec().deletionPolicy() == DeletionPolicy.DELETE ? Owners.give(object, cluster) : object;
    }

    private void apply(Kind kind, ObjectNode object) {
        findOwn(kind, key.sibling(object.at("/metadata/name").asText()));
        kubernetes.apply(kind, object);
    }

    /** Throws rather than take over what is someone else's, or that of an earlier cluster and about to go. */
    private Optional<ObjectNode> findOwn(Kind kind, Key name) {
        Optional<ObjectNode> found = kubernetes.find(kind, name);
        if (found.isPresent()
                && !(isLabelled(found.get())
                        && Owners.uidsOf(found.get()).stream()
                                .allMatch(cluster.getMetadata().getUid()::equals))) {
            throw NotReady.failed("the %s %s is in the way, and does not belong to this cluster".formatted(kind, name));
        }
        return found;
    }

    private boolean isLabelled(JsonNode object) {
        return NodePod.labelsOf(key).entrySet().stream()
                .allMatch(label -> object.at("/metadata/labels")
                        .path(label.getKey())
                        .asText()
                        .equals(label.getValue()));
    }
}
