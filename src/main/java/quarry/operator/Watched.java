package quarry.operator;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import quarry.operator.crd.Key;
import quarry.operator.crd.QuarryResource;

/** The custom resources as the API server last showed them, be it to a watch or in answer to a write. For any thread. */
final class Watched<T extends QuarryResource<?, ?>> {
    private static final long PAGE_SIZE = 500;

    private record Id(Class<?> kind, Key key) {
        static Id of(QuarryResource<?, ?> resource) {
            return new Id(resource.getClass(), resource.key());
        }
    }

    private final Kubernetes kubernetes;
    private final Map<Id, T> resources = new ConcurrentHashMap<>();

    Watched(Kubernetes kubernetes) {
        this.kubernetes = kubernetes;
    }

    /** Returns once it has all resources of the kind. Changes to a status or a finalizer alone are not passed on. */
    <R extends T> SharedIndexInformer<R> watch(Class<R> kind, Consumer<T> onChange) {
        SharedIndexInformer<R> informer = kubernetes
                .client
                .resources(kind)
                .inAnyNamespace()
                // Without a limit, the first list may come from a cache of any age, and bring an old spec back.
                .withLimit(PAGE_SIZE)
                .inform(new ResourceEventHandler<>() {
                    @Override
                    public void onAdd(R resource) {
                        remember(resource);
                        onChange.accept(resource);
                    }

                    @Override
                    public void onUpdate(R before, R after) {
                        remember(after);
                        if (!before.edition().equals(after.edition())) {
                            onChange.accept(after);
                        }
                    }

                    @Override
                    public void onDelete(R resource, boolean missed) {
                        resources.remove(Id.of(resource));
                        onChange.accept(resource);
                    }
                });
        // The handler runs on another thread, and may not have been called yet.
        for (R resource : informer.getStore().list()) {
            remember(resource);
            // It may just as well have seen this one's deletion already.
            if (informer.getStore().get(resource) == null) {
                resources.remove(Id.of(resource), resource);
            }
        }
        return informer;
    }

    private void remember(T resource) {
        resources.merge(Id.of(resource), resource, this::newer);
    }

    private T newer(T one, T other) {
        return version(one) > version(other) ? one : other;
    }

    private static long version(HasMetadata resource) {
        return Long.parseLong(resource.getMetadata().getResourceVersion());
    }

    <R extends T> Optional<R> find(Class<R> kind, Key key) {
        return Optional.ofNullable(resources.get(new Id(kind, key))).map(kind::cast);
    }

    Stream<T> stream() {
        return resources.values().stream();
    }

    T setStatus(T resource, Object status) {
        if (status.equals(resource.getStatus())) {
            return resource;
        }
        ObjectNode patch = JsonNodeFactory.instance.objectNode().set("status", kubernetes.toJson(status));
        // Fails if the resource has been replaced by another of its name.
        patch.putObject("metadata").put("uid", resource.getMetadata().getUid());
        return written(
                kubernetes.client.resource(resource).subresource("status").patch(merge(), patch.toString()));
    }

    T setFinalizer(T resource, String finalizer, boolean wanted) {
        if (resource.hasFinalizer(finalizer) == wanted) {
            return resource;
        }
        ObjectNode patch = JsonNodeFactory.instance.objectNode();
        // Fails if anyone has changed the resource meanwhile, and perhaps this list.
        ArrayNode finalizers = patch.putObject("metadata")
                .put("resourceVersion", resource.getMetadata().getResourceVersion())
                .putArray("finalizers");
        resource.getFinalizers().stream()
                .filter(other -> !other.equals(finalizer))
                .forEach(finalizers::add);
        if (wanted) {
            finalizers.add(finalizer);
        }
        T patched = kubernetes.client.resource(resource).patch(merge(), patch.toString());
        if (patched.beingDeleted() && patched.getFinalizers().isEmpty()) {
            // It is gone, and the answer has no new version by which to prefer it.
            resources.remove(Id.of(resource), resource);
        }
        return written(patched);
    }

    private static PatchContext merge() {
        return PatchContext.of(PatchType.JSON_MERGE);
    }

    private T written(T resource) {
        resources.computeIfPresent(Id.of(resource), (id, known) -> newer(known, resource));
        return resource;
    }
}
