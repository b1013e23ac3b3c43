package quarry.operator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;

/** Owner references, by which Kubernetes deletes what the operator made for a resource. */
final class Owners {
    private Owners() {}

    static ObjectNode give(ObjectNode object, HasMetadata owner) {
        object.withObjectProperty("metadata")
                .putArray("ownerReferences")
                .addObject()
                .put("apiVersion", owner.getApiVersion())
                .put("kind", owner.getKind())
                .put("name", owner.getMetadata().getName())
                .put("uid", owner.getMetadata().getUid())
                .put("controller", true);
        return object;
    }

    static List<String> uidsOf(JsonNode object) {
        return object.at("/metadata/ownerReferences").findValuesAsText("uid");
    }
}
