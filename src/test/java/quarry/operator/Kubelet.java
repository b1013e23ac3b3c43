package quarry.operator;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.BindingBuilder;
import io.fabric8.kubernetes.api.model.DeleteOptionsBuilder;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/**
 * Stands in for the scheduler, the kubelet and the DNS server of one machine. Each pod is a {@link PodProcess} with a
 * loopback address of its own. Kubernetes's own controllers create and collect the pods and the claims.
 */
final class Kubelet implements AutoCloseable {
    private static final String MACHINE = "machine";

    /** The names of pods that find no machine. */
    final Set<String> unschedulable = ConcurrentHashMap.newKeySet();

    private final ControlPlane plane;
    private final KubernetesClient client;
    private final Path folder;
    private final String network = "127.%d.%d."
            .formatted(
                    ThreadLocalRandom.current().nextInt(10, 250),
                    ThreadLocalRandom.current().nextInt(250));
    private final Map<String, PodProcess> byUid = new ConcurrentHashMap<>();
    private final SharedIndexInformer<Pod> pods;
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private final ScheduledFuture<?> heartbeats;
    private final ScheduledFuture<?> rounds;
    private int lastAddress;

    Kubelet(ControlPlane plane, Path folder) {
        this.plane = plane;
        this.client = plane.client;
        this.folder = folder;
        client.resource(new NodeBuilder()
                        .withNewMetadata()
                        .withName(MACHINE)
                        .endMetadata()
                        .build())
                .create();
        pods = client.pods().inAnyNamespace().inform();
        heartbeats = thread.scheduleWithFixedDelay(() -> unlessOutrun(this::beat), 0, 10, TimeUnit.SECONDS);
        rounds = thread.scheduleWithFixedDelay(
                () -> pods.getStore().list().forEach(pod -> unlessOutrun(() -> tend(pod))),
                0,
                250,
                TimeUnit.MILLISECONDS);
    }

    private static void unlessOutrun(Runnable step) {
        try {
            step.run();
        } catch (KubernetesClientException e) {
            System.out.println("The kubelet will try again: " + e.getMessage());
        }
    }

    /** Throws whatever has stopped it. */
    void check() throws Exception {
        for (ScheduledFuture<?> task : List.of(heartbeats, rounds)) {
            if (task.isDone()) {
                task.get();
            }
        }
    }

    private void beat() {
        client.nodes()
                .withName(MACHINE)
                .subresource("status")
                .patch(PatchContext.of(PatchType.JSON_MERGE), """
                {"status": {"conditions": [{"type": "Ready", "status": "True", "lastHeartbeatTime": "%s"}]}}""".formatted(Instant.now()));
    }

    private void tend(Pod pod) {
        String uid = pod.getMetadata().getUid();
        PodProcess process = byUid.get(uid);
        if (pod.getMetadata().getDeletionTimestamp() != null) {
            if (process == null || process.terminate()) {
                byUid.remove(uid);
                // By its uid, since the StatefulSet may have made another of this name already.
                client.raw(
                        pathOf(pod),
                        "DELETE",
                        new DeleteOptionsBuilder()
                                .withGracePeriodSeconds(0L)
                                .withNewPreconditions(null, uid)
                                .build());
            }
        } else if (pod.getSpec().getNodeName() == null) {
            schedule(pod);
        } else if (process == null) {
            byUid.put(uid, new PodProcess(plane, pod, network + ++lastAddress, folder));
            writeHosts();
        } else {
            process.tend().ifPresent(status -> {
                client.resource(pod).subresource("status").patch(PatchContext.of(PatchType.JSON_MERGE), status);
                process.reported(status);
            });
        }
    }

    private void schedule(Pod pod) {
        if (!unschedulable.contains(pod.getMetadata().getName())) {
            client.raw(
                    pathOf(pod) + "/binding",
                    "POST",
                    new BindingBuilder()
                            .withNewMetadata()
                            .withName(pod.getMetadata().getName())
                            .endMetadata()
                            .withNewTarget()
                            .withKind("Node")
                            .withName(MACHINE)
                            .endTarget()
                            .build());
        }
    }

    private static String pathOf(Pod pod) {
        return "/api/v1/namespaces/%s/pods/%s"
                .formatted(pod.getMetadata().getNamespace(), pod.getMetadata().getName());
    }

    private void writeHosts() {
        try {
            Path draft = Files.write(
                    folder.resolve("hosts.new"),
                    byUid.values().stream().map(PodProcess::hostsLine).toList());
            Files.move(draft, folder.resolve("hosts"), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The one pod whose name starts so. */
    PodProcess processOf(String namespace, String prefix) {
        List<PodProcess> found = byUid.values().stream()
                .filter(process -> process.name().startsWith(namespace + "/" + prefix))
                .toList();
        assertThat(found).hasSize(1);
        return found.get(0);
    }

    @Override
    public void close() throws InterruptedException {
        thread.shutdown();
        thread.awaitTermination(1, TimeUnit.MINUTES);
        pods.close();
        byUid.values().forEach(PodProcess::kill);
    }
}
