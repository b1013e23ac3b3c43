package quarry.operator;

import io.fabric8.kubernetes.api.model.Config;
import io.fabric8.kubernetes.api.model.DefaultKubernetesResourceList;
import io.fabric8.kubernetes.api.model.DeleteOptions;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceList;
import io.fabric8.kubernetes.api.model.KubernetesResource;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.WatchEvent;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.runtime.RawExtension;
import io.fabric8.kubernetes.client.impl.KubernetesClientImpl;
import io.fabric8.kubernetes.internal.KubernetesDeserializer;
import io.quarkus.runtime.annotations.RegisterForReflection;
import quarry.operator.crd.Binding;
import quarry.operator.crd.Exchange;
import quarry.operator.crd.OperatorPolicy;
import quarry.operator.crd.Permission;
import quarry.operator.crd.Policy;
import quarry.operator.crd.QuarryCluster;
import quarry.operator.crd.Queue;
import quarry.operator.crd.TopicPermission;
import quarry.operator.crd.TopologyStatus;
import quarry.operator.crd.User;
import quarry.operator.crd.Vhost;

/** What Jackson and fabric8 reach by reflection. The types of these classes' fields are included. */
@RegisterForReflection(
        targets = {
            QuarryCluster.class,
            Vhost.class,
            User.class,
            Permission.class,
            TopicPermission.class,
            Exchange.class,
            Queue.class,
            Binding.class,
            Policy.class,
            OperatorPolicy.class,
            TopologyStatus.class,
            Config.class,
            DefaultKubernetesResourceList.class,
            DeleteOptions.class,
            GenericKubernetesResource.class,
            GenericKubernetesResourceList.class,
            KubernetesResource.class,
            Lease.class,
            RawExtension.class,
            Status.class,
            WatchEvent.class
        },
        ignoreNested = false)
final class NativeReflection {
    @RegisterForReflection(
            targets = {KubernetesClientImpl.class, KubernetesDeserializer.class},
            methods = false,
            fields = false,
            registerFullHierarchy = false)
    interface ConstructorsOnly {}

    private NativeReflection() {}
}
