package quarry.operator;

import io.fabric8.kubernetes.api.model.Config;
import io.fabric8.kubernetes.api.model.DefaultKubernetesResourceList;
import io.fabric8.kubernetes.api.model.DeleteOptions;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceList;
import io.fabric8.kubernetes.api.model.ListOptions;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.WatchEvent;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.runtime.RawExtension;
import io.fabric8.kubernetes.client.impl.KubernetesClientImpl;
import io.fabric8.kubernetes.internal.KubernetesDeserializer;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.graalvm.nativeimage.hosted.Feature;
import org.graalvm.nativeimage.hosted.RuntimeReflection;
import org.jspecify.annotations.Nullable;
import quarry.operator.crd.Binding;
import quarry.operator.crd.Exchange;
import quarry.operator.crd.OperatorPolicy;
import quarry.operator.crd.Permission;
import quarry.operator.crd.Policy;
import quarry.operator.crd.QuarryCluster;
import quarry.operator.crd.Queue;
import quarry.operator.crd.TopicPermission;
import quarry.operator.crd.User;
import quarry.operator.crd.Vhost;

/**
 * Tells GraalVM what Jackson and fabric8 reach by reflection. Quarkus's annotation would follow each class to its builder,
 * and from there to the whole Kubernetes model, which doubles the executable.
 */
public final class NativeReflection implements Feature {
    private static final Set<String> WAYS_TO_A_BUILDER = Set.of("edit", "toBuilder");

    private final Set<Class<?>> registered = new HashSet<>();

    @Override
    public void beforeAnalysis(BeforeAnalysisAccess access) {
        List.of(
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
                        Config.class,
                        DefaultKubernetesResourceList.class,
                        DeleteOptions.class,
                        GenericKubernetesResource.class,
                        GenericKubernetesResourceList.class,
                        Lease.class,
                        ListOptions.class,
                        RawExtension.class,
                        Status.class,
                        WatchEvent.class)
                .forEach(this::registerWithItsParts);
        for (Class<?> madeByName : List.of(KubernetesClientImpl.class, KubernetesDeserializer.class)) {
            RuntimeReflection.register(madeByName);
            RuntimeReflection.register(madeByName.getDeclaredConstructors());
        }
    }

    private void registerWithItsParts(@Nullable Type type) {
        if (type instanceof ParameterizedType generic) {
            registerWithItsParts(generic.getRawType());
            Stream.of(generic.getActualTypeArguments()).forEach(this::registerWithItsParts);
        } else if (type instanceof Class<?> plain
                && plain.getName().matches("(quarry|io\\.fabric8)\\..*")
                && registered.add(plain)) {
            register(plain);
            registerWithItsParts(plain.getGenericSuperclass());
            Stream.of(plain.getGenericInterfaces()).forEach(this::registerWithItsParts);
            Stream.of(plain.getDeclaredClasses()).forEach(this::registerWithItsParts);
            Stream.of(plain.getDeclaredFields())
                    .filter(field -> !Modifier.isStatic(field.getModifiers()))
                    .map(Field::getGenericType)
                    .forEach(this::registerWithItsParts);
        }
    }

    private static void register(Class<?> type) {
        RuntimeReflection.register(type);
        RuntimeReflection.registerAllRecordComponents(type);
        RuntimeReflection.registerAllDeclaredConstructors(type);
        RuntimeReflection.registerAllDeclaredFields(type);
        RuntimeReflection.registerAllDeclaredMethods(type);
        RuntimeReflection.register(type.getDeclaredConstructors());
        RuntimeReflection.register(type.getDeclaredFields());
        RuntimeReflection.register(Stream.of(type.getDeclaredMethods())
                .filter(method -> !WAYS_TO_A_BUILDER.contains(method.getName()))
                .toArray(Method[]::new));
    }
}
