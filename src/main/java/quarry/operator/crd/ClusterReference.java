package quarry.operator.crd;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

@ValidationRule(value = QuarryResource.UNCHANGED, message = QuarryResource.IMMUTABLE)
public record ClusterReference(
        @Required @Size(min = 1, max = 63) @JsonPropertyDescription("The QuarryCluster's name.")
        String name,

        @Size(min = 1, max = 63)
        @JsonPropertyDescription(
                "Its namespace, if that is another. The cluster must list this one in allowedNamespaces.")
        @Nullable
        String namespace) {}
