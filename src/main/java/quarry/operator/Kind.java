package quarry.operator;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.util.Locale;
import java.util.Map;
import quarry.operator.crd.Key;

/** The kinds of Kubernetes's own that the operator uses. */
enum Kind {
    POD("", "Pod"),
    SECRET("", "Secret"),
    CONFIG_MAP("", "ConfigMap"),
    SERVICE("", "Service"),
    VOLUME_CLAIM("", "PersistentVolumeClaim"),
    STATEFUL_SET("apps", "StatefulSet"),
    DISRUPTION_BUDGET("policy", "PodDisruptionBudget"),
    LEASE("coordination.k8s.io", "Lease");

    private final String group;
    private final String kind;

    Kind(String group, String kind) {
        this.group = group;
        this.kind = kind;
    }

    /** An object with nothing but its kind, its name and its labels. */
    ObjectNode blank(Key key, Map<String, String> labels) {
        ObjectNode object = JsonNodeFactory.instance
                .objectNode()
                .put("apiVersion", group.isEmpty() ? "v1" : group + "/v1")
                .put("kind", kind);
        ObjectNode metadata =
                object.putObject("metadata").put("namespace", key.namespace()).put("name", key.name());
        labels.forEach(metadata.putObject("labels")::put);
        return object;
    }

    ResourceDefinitionContext context() {
        return new ResourceDefinitionContext.Builder()
                .withGroup(group)
                .withVersion("v1")
                .withKind(kind)
                .withPlural(kind.toLowerCase(Locale.ROOT) + "s")
                .withNamespaced(true)
                .build();
    }

    @Override
    public String toString() {
        return kind;
    }
}
