package quarry.operator.crd;

import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;

/** What all of Quarry's kinds have in common. */
@AdditionalPrinterColumn(name = "Ready", jsonPath = ".status.conditions[?(@.type=='Ready')].status")
@AdditionalPrinterColumn(name = "Reason", jsonPath = ".status.conditions[?(@.type=='Ready')].reason")
@AdditionalPrinterColumn(name = "Message", jsonPath = ".status.conditions[?(@.type=='Ready')].message", priority = 1)
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
@ValidationRule(value = "has(self.spec)", message = "spec is required")
public abstract class QuarryResource<S, T> extends CustomResource<S, T> implements Namespaced {
    public static final String GROUP = "quarrymq.io";
    public static final String VERSION = "v1alpha1";

    static final String CATEGORY = "quarry";
    static final String UNCHANGED = "self == oldSelf";
    static final String IMMUTABLE = "cannot be changed; create another resource instead";

    /** The broker's limit, in bytes. Without a limit, the API server finds a rule too costly. */
    static final int MAX_NAME = 255;

    public Key key() {
        return new Key(getMetadata().getNamespace(), getMetadata().getName());
    }

    /** Changes with the spec, when a deletion begins, and when another resource takes the name. */
    public String edition() {
        return getMetadata().getUid() + "/" + getMetadata().getGeneration();
    }

    public boolean beingDeleted() {
        return getMetadata().getDeletionTimestamp() != null;
    }
}
