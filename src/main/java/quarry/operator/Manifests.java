package quarry.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import quarry.operator.crd.Key;
import quarry.operator.crd.QuarryCluster;
import quarry.operator.crd.QuarryResource;

/** The Kubernetes objects that a {@link QuarryCluster} stands for. What no spec changes is in {@code pod.yaml}. */
final class Manifests {
    private static final String FOUNDERS = QuarryResource.GROUP + "/founders";

    private record Port(String name, int number) {}

    private static final List<Port> PLAIN_PORTS = List.of(
            new Port("amqp", 5672),
            new Port("http", Brokers.HTTP_PORT),
            new Port("mqtt", 1883),
            new Port("stomp", 61613));
    private static final List<Port> TLS_PORTS = List.of(
            new Port("amqps", 5671),
            new Port("https", Brokers.HTTPS_PORT),
            new Port("mqtts", 8883),
            new Port("stomps", 61614));
    private static final List<Port> INTERNAL_PORTS =
            List.of(new Port("metrics", 15692), new Port("cluster", Members.PORT));

    /** The fields of the spec that a pod's spec has too. */
    private static final List<String> POD_FIELDS = List.of(
            "affinity",
            "tolerations",
            "topologySpreadConstraints",
            "imagePullSecrets",
            "nodeSelector",
            "priorityClassName",
            "terminationGracePeriodSeconds");

    private final Kubernetes kubernetes;
    private final Key key;
    private final QuarryCluster.Spec spec;
    private final String image;

    Manifests(Kubernetes kubernetes, QuarryCluster cluster, String defaultImage) {
        this.kubernetes = kubernetes;
        this.key = cluster.key();
        this.spec = cluster.getSpec();
        this.image = Objects.requireNonNullElse(spec.image(), defaultImage);
    }

    ObjectNode blank(Kind kind, Key name) {
        return kind.blank(name, NodePod.labelsOf(key));
    }

    ObjectNode clientService() {
        ObjectNode service = service(key, clientPorts());
        service.withObjectProperty("metadata")
                .set("annotations", kubernetes.toJson(spec.service().annotations()));
        service.withObjectProperty("spec").put("type", spec.service().type());
        return service;
    }

    /** Gives each pod its name in DNS before it is ready, which it cannot be until it has found the others. */
    ObjectNode nodesService() {
        ObjectNode service = service(Members.service(key), INTERNAL_PORTS);
        service.withObjectProperty("spec").put("clusterIP", "None").put("publishNotReadyAddresses", true);
        return service;
    }

    private ObjectNode service(Key name, List<Port> ports) {
        ObjectNode service = blank(Kind.SERVICE, name);
        ArrayNode list =
                service.putObject("spec").<ObjectNode>set("selector", labels()).putArray("ports");
        ports.forEach(port -> list.addObject().put("name", port.name).put("port", port.number));
        return service;
    }

    private List<Port> clientPorts() {
        QuarryCluster.Tls tls = spec.tls();
        if (tls == null) {
            return PLAIN_PORTS;
        }
        return tls.disableNonTLSListeners()
                ? TLS_PORTS
                : Stream.concat(PLAIN_PORTS.stream(), TLS_PORTS.stream()).toList();
    }

    ObjectNode disruptionBudget() {
        ObjectNode budget = blank(Kind.DISRUPTION_BUDGET, key);
        budget.putObject("spec").put("maxUnavailable", 1).putObject("selector").set("matchLabels", labels());
        return budget;
    }

    /** The operator replaces outdated pods itself, since only the cluster knows when it can spare one. */
    ObjectNode statefulSet(Members members) {
        ObjectNode statefulSet = blank(Kind.STATEFUL_SET, key);
        ObjectNode set = statefulSet
                .putObject("spec")
                .put("replicas", spec.replicas() == 0 ? 0 : members.nodes())
                .put("serviceName", Members.service(key).name())
                .put("podManagementPolicy", "Parallel");
        set.putObject("updateStrategy").put("type", "OnDelete");
        set.putObject("selector").set("matchLabels", labels());
        set.putObject("persistentVolumeClaimRetentionPolicy")
                .put("whenScaled", "Retain")
                .put("whenDeleted", "Retain");
        set.putArray("volumeClaimTemplates").add(volumeClaim());

        ObjectNode template = set.putObject("template").set("spec", pod(members));
        // Founders must all list the same peers, so another number of them has to make their pods outdated.
        ObjectNode annotations =
                kubernetes.toJson(spec.podAnnotations()).put(FOUNDERS, String.valueOf(members.founders()));
        template.putObject("metadata").<ObjectNode>set("labels", labels()).set("annotations", annotations);
        return statefulSet;
    }

    static boolean isClustered(JsonNode statefulSet) {
        return statefulSet
                        .at("/spec/template/metadata/annotations")
                        .path(FOUNDERS)
                        .asInt()
                > 0;
    }

    private ObjectNode volumeClaim() {
        ObjectNode claim = JsonNodeFactory.instance.objectNode();
        claim.putObject("metadata").put("name", "data");
        claim.withObject("/spec/resources/requests")
                .put("storage", spec.persistence().storage());
        claim.withArray("/spec/accessModes").add("ReadWriteOnce");
        Optional.ofNullable(spec.persistence().storageClassName())
                .ifPresent(name -> claim.withObjectProperty("spec").put("storageClassName", name));
        return claim;
    }

    private ObjectNode pod(Members members) {
        // The CRD allows only letters, digits and hyphens in a name.
        ObjectNode pod = kubernetes.parseYaml(podTemplate().replace("${cluster}", key.name()));
        ObjectNode given = kubernetes.toJson(spec);
        POD_FIELDS.stream().filter(given::hasNonNull).forEach(field -> pod.set(field, given.get(field)));

        ObjectNode container = pod.withObject("/containers/0").put("image", image);
        Optional.ofNullable(spec.resources()).ifPresent(resources -> container.set("resources", resources));
        Stream.concat(clientPorts().stream(), INTERNAL_PORTS.stream())
                .forEach(port -> container
                        .withArrayProperty("ports")
                        .addObject()
                        .put("name", port.name)
                        .put("containerPort", port.number));
        if (members.isClustered()) {
            addVariable(pod, "QUARRY_CLUSTER_PEERS")
                    .withObject("/valueFrom/configMapKeyRef")
                    .put("name", Members.configMap(key).name())
                    .put("key", Members.PEERS);
            addVariable(pod, "QUARRY_CLUSTER_SECRET")
                    .withObject("/valueFrom/secretKeyRef")
                    .put("name", BuiltInUsers.internalSecret(key).name())
                    .put("key", ClusterObjects.CLUSTER_SECRET);
        }
        Optional.ofNullable(spec.tls()).ifPresent(tls -> addTls(pod, tls));
        given.path("env").forEach(container.withArrayProperty("env")::add);
        return pod;
    }

    private static void addTls(ObjectNode pod, QuarryCluster.Tls tls) {
        String folder = mount(pod, NodePod.TLS_VOLUME, tls.secretName());
        addVariable(pod, "QUARRY_TLS_CERT").put("value", folder + "/tls.crt");
        addVariable(pod, "QUARRY_TLS_KEY").put("value", folder + "/tls.key");
        if (tls.caSecretName() != null) {
            addVariable(pod, "QUARRY_TLS_CA").put("value", mount(pod, "ca", tls.caSecretName()) + "/ca.crt");
            // Otherwise HTTPS would ask the operator for a certificate.
            addVariable(pod, "QUARRY_TLS_CLIENT_CERTS").put("value", "optional");
        }
        if (tls.disableNonTLSListeners()) {
            addVariable(pod, "QUARRY_PLAIN_PORTS").put("value", "disabled");
        }
    }

    private static ObjectNode addVariable(ObjectNode pod, String name) {
        return pod.withArray("/containers/0/env").addObject().put("name", name);
    }

    private static String mount(ObjectNode pod, String volume, String secret) {
        String folder = "/etc/quarry/" + volume;
        pod.withArray("/volumes")
                .addObject()
                .put("name", volume)
                .putObject("secret")
                .put("secretName", secret);
        pod.withArray("/containers/0/volumeMounts")
                .addObject()
                .put("name", volume)
                .put("mountPath", folder)
                .put("readOnly", true);
        return folder;
    }

    private ObjectNode labels() {
        return kubernetes.toJson(NodePod.labelsOf(key));
    }

    private static String podTemplate() {
        try (InputStream in = Objects.requireNonNull(Manifests.class.getResourceAsStream("pod.yaml"))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
