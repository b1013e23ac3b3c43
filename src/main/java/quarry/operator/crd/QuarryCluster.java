package quarry.operator.crd;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.crd.generator.annotation.PrinterColumn;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraint;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.SpecReplicas;
import io.fabric8.kubernetes.model.annotation.StatusReplicas;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The fields that are {@code JsonNode}s go into the pods' spec as they are. */
@Group(QuarryResource.GROUP)
@Version(QuarryResource.VERSION)
@Categories(QuarryResource.CATEGORY)
@ShortNames("qc")
@ValidationRule(
        value = "self.metadata.name.matches('^[a-z]([-a-z0-9]{0,48}[a-z0-9])?$')",
        message = "the name must start with a letter, and have at most 50 letters, digits and hyphens")
public final class QuarryCluster extends QuarryResource<QuarryCluster.Spec, QuarryCluster.Status> {
    public record Spec(
            @Default("1")
            @Min(0)
            @Max(15)
            @SpecReplicas
            @PrinterColumn(name = "Replicas")
            @JsonPropertyDescription("The number of nodes. 0 stops them and keeps their data.")
            int replicas,

            @JsonPropertyDescription("By default, the operator's own image.") @Nullable
            String image,

            @Default("{}") Persistence persistence,
            @Default("{}") Service service,
            @Nullable Tls tls,

            @Default("[]")
            @JsonPropertyDescription(
                    "Other namespaces whose resources may declare anything here, administrators included. * is all.")
            List<String> allowedNamespaces,

            @Default("retain")
            @JsonPropertyDescription("With delete, the volumes and the generated Secrets go with this resource.")
            DeletionPolicy deletionPolicy,

            @SchemaFrom(type = EnvVar[].class) @JsonPropertyDescription("More settings for the broker.") @Nullable
            JsonNode env,

            @SchemaFrom(type = ResourceRequirements.class) @Nullable
            JsonNode resources,

            @SchemaFrom(type = Affinity.class)
            @JsonPropertyDescription("Replaces the default, which prefers one node for each machine.")
            @Nullable
            JsonNode affinity,

            @SchemaFrom(type = Toleration[].class) @Nullable JsonNode tolerations,

            @SchemaFrom(type = TopologySpreadConstraint[].class) @Nullable
            JsonNode topologySpreadConstraints,

            @SchemaFrom(type = LocalObjectReference[].class) @Nullable
            JsonNode imagePullSecrets,

            @Nullable Map<String, String> nodeSelector,
            @Nullable String priorityClassName,
            @Min(0) @Nullable Long terminationGracePeriodSeconds,
            @Default("{}") Map<String, String> podAnnotations) {}

    @ValidationRule(
            value = "has(self.storageClassName) == has(oldSelf.storageClassName)",
            message = "storageClassName cannot be changed")
    public record Persistence(
            @Size(max = 253) @ValidationRule(value = UNCHANGED, message = IMMUTABLE) @Nullable
            String storageClassName,

            @Default("10Gi")
            @Size(max = 20)
            @ValidationRule(value = "isQuantity(self)", message = "must be a size such as 10Gi")
            @ValidationRule(value = "!quantity(self).isLessThan(quantity(oldSelf))", message = "a volume cannot shrink")
            @JsonPropertyDescription("The size of each node's volume.")
            String storage) {}

    public record Service(
            @Default("ClusterIP") @Pattern("^(ClusterIP|NodePort|LoadBalancer)$")
            String type,

            @Default("{}") Map<String, String> annotations) {}

    public record Tls(
            @Required @Size(min = 1) @JsonPropertyDescription("A Secret with tls.crt and tls.key.")
            String secretName,

            @JsonPropertyDescription("A Secret with ca.crt, for clients that log in by certificate.") @Nullable
            String caSecretName,

            @Default("false") boolean disableNonTLSListeners) {}

    public record Status(
            long observedGeneration,
            @Default("[]") List<Condition> conditions,

            @StatusReplicas @PrinterColumn(name = "Serving") @JsonPropertyDescription("The nodes that take clients.")
            int readyReplicas,

            @JsonPropertyDescription("The Secret with the administrator's username and password.") @Nullable
            Named defaultUser) {}

    public List<Condition> conditions() {
        return status == null ? List.of() : status.conditions;
    }

    public boolean allows(String namespace) {
        return namespace.equals(key().namespace())
                || spec.allowedNamespaces.contains(namespace)
                || spec.allowedNamespaces.contains("*");
    }
}
