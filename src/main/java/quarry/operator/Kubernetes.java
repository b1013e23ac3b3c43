package quarry.operator;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceList;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.MixedOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.jdkhttp.JdkHttpClientFactory;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import quarry.operator.crd.Key;

/**
 * Requests to the API server. Built-in objects are JSON trees here: fabric8's classes for them, with their builders,
 * would go into every broker's native executable.
 */
final class Kubernetes {
    private static final String FIELD_MANAGER = "quarry-operator";

    final KubernetesClient client;

    private final KubernetesSerialization serialization = new KubernetesSerialization(
            // The CRDs may be a version ahead of the operator.
            new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES), false);

    /** Uses {@code KUBECONFIG}, {@code ~/.kube/config} or the pod's ServiceAccount. */
    Kubernetes() {
        // A watch ends with one, and a native executable does not find the model's classes by itself.
        serialization.registerKubernetesResource("v1", "Status", Status.class);
        client = new KubernetesClientBuilder()
                .withHttpClientFactory(new JdkHttpClientFactory())
                .withKubernetesSerialization(serialization)
                .build();
    }

    String ownNamespace() {
        return Objects.requireNonNullElse(client.getNamespace(), "default");
    }

    Optional<ObjectNode> find(Kind kind, Key key) {
        return Optional.ofNullable(named(kind, key).get()).map(this::toJson);
    }

    List<ObjectNode> list(Kind kind, String namespace, Map<String, String> labels) {
        return all(kind).inNamespace(namespace).withLabels(labels).list().getItems().stream()
                .map(this::toJson)
                .toList();
    }

    void create(Kind kind, ObjectNode object) {
        resource(kind, object).create();
    }

    /** Server-side apply: fields that an earlier call set and this one leaves out are removed. */
    ObjectNode apply(Kind kind, ObjectNode object) {
        return toJson(resource(kind, object)
                .fieldManager(FIELD_MANAGER)
                .forceConflicts()
                .serverSideApply());
    }

    void merge(Kind kind, Key key, ObjectNode patch) {
        named(kind, key).patch(PatchContext.of(PatchType.JSON_MERGE), patch.toString());
    }

    void delete(Kind kind, Key key) {
        named(kind, key).delete();
    }

    MixedOperation<GenericKubernetesResource, GenericKubernetesResourceList, Resource<GenericKubernetesResource>> all(
            Kind kind) {
        return client.genericKubernetesResources(kind.context());
    }

    private Resource<GenericKubernetesResource> named(Kind kind, Key key) {
        return all(kind).inNamespace(key.namespace()).withName(key.name());
    }

    private Resource<GenericKubernetesResource> resource(Kind kind, ObjectNode object) {
        return all(kind)
                .inNamespace(object.at("/metadata/namespace").asText())
                .resource(serialization.convertValue(object, GenericKubernetesResource.class));
    }

    ObjectNode toJson(Object value) {
        return serialization.convertValue(value, ObjectNode.class);
    }

    ObjectNode parseYaml(String yaml) {
        return serialization.unmarshal(yaml, ObjectNode.class);
    }

    /** Kubernetes keeps in lists what others would in maps. Gives a missing node if no element has the value. */
    static JsonNode element(JsonNode list, String field, String value) {
        return list.valueStream()
                .filter(element -> element.path(field).asText().equals(value))
                .findAny()
                .orElse(MissingNode.getInstance());
    }

    static boolean isTerminating(JsonNode object) {
        return object.path("metadata").has("deletionTimestamp");
    }

    /** Whether a write failed only because someone else had changed or deleted the object meanwhile. */
    static boolean wasOutrun(KubernetesClientException failure) {
        return failure.getCode() == 409 || failure.getCode() == 404;
    }

    static String describe(KubernetesClientException failure) {
        if (failure.getStatus() != null && failure.getStatus().getMessage() != null) {
            return failure.getStatus().getMessage();
        }
        Throwable cause = failure;
        while (cause.getCause() != null) {
            cause = cause.getCause();
        }
        return "cannot use the API server: " + cause;
    }
}
