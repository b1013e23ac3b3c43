package quarry.operator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarSource;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Probe;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs {@code quarry} as the image would, with the arguments, variables, volumes and probes of a pod's spec. */
final class PodProcess {
    private static final Path LOGS = Path.of("target", "pod-logs");

    private static final String IMAGE = "quarry:0.1.0";

    final String ip;

    private final ControlPlane plane;
    private final Pod pod;
    private final Container container;
    private final String namespace;
    private final Path machine;
    private final Path root;
    private volatile Process process;
    private boolean started;
    private boolean terminating;
    private String reported = "";

    PodProcess(ControlPlane plane, Pod pod, String ip, Path machine) {
        this.plane = plane;
        this.pod = pod;
        this.container = pod.getSpec().getContainers().get(0);
        this.namespace = pod.getMetadata().getNamespace();
        this.ip = ip;
        this.machine = machine;
        this.root = machine.resolve(pod.getMetadata().getUid());
    }

    String name() {
        return namespace + "/" + pod.getMetadata().getName();
    }

    /** A pod has a name in DNS before it is ready only if its Service says so. */
    String hostsLine() {
        String subdomain = pod.getSpec().getSubdomain();
        Service service = subdomain == null
                ? null
                : plane.client
                        .services()
                        .inNamespace(namespace)
                        .withName(subdomain)
                        .get();
        if (service == null || !Boolean.TRUE.equals(service.getSpec().getPublishNotReadyAddresses())) {
            return "";
        }
        String name = pod.getSpec().getHostname() + "." + subdomain;
        return "%s %s.%s.svc %s".formatted(ip, name, namespace, name);
    }

    /** Starts or restarts the process, and gives a patch if its status has changed. Another image is never pulled. */
    Optional<String> tend() {
        if (container.getImage().equals(IMAGE) && (process == null || !process.isAlive())) {
            started = false;
            start();
        }
        started = started || (process != null && passes(container.getStartupProbe()));
        boolean ready = started && passes(container.getReadinessProbe());
        String status = """
                {"metadata": {"uid": "%s"}, "status": {"phase": "%s", "podIP": "%s",
                 "conditions": [{"type": "Ready", "status": "%s"}],
                 "containerStatuses": [{"name": "%s", "started": %s, "ready": %s}]}}""".formatted(
                        pod.getMetadata().getUid(),
                        process == null ? "Pending" : "Running",
                        ip,
                        ready ? "True" : "False",
                        container.getName(),
                        started,
                        ready);
        return Optional.of(status).filter(text -> !text.equals(reported));
    }

    void reported(String status) {
        reported = status;
    }

    private void start() {
        String executable = System.getProperty(
                container.getName().equals("operator") ? "operator.command" : "quarry.command",
                System.getProperty("quarry.command", "bin/quarry"));
        String dns = "-Djdk.net.hosts.file=" + machine.resolve("hosts");
        var command =
                new ProcessBuilder(isScript(Path.of(executable)) ? List.of(executable) : List.of(executable, dns));
        command.command(Stream.concat(command.command().stream(), container.getArgs().stream())
                .toList());
        Map<String, String> variables = command.environment();
        variables.keySet().removeIf(name -> name.startsWith("QUARRY_") || name.startsWith("KUBE"));
        variables.put("JAVA_OPTS", dns + " -XX:TieredStopAtLevel=1 -XX:MaxRAM=1g");
        variables.put("HOSTNAME", pod.getMetadata().getName());
        variables.put("QUARRY_BIND", ip);
        variables.put("QUARRY_DATA_DIR", inRoot("/var/lib/quarry").toString());
        try {
            Files.createDirectories(root);
            for (VolumeMount mount : container.getVolumeMounts()) {
                mount(mount);
            }
            if (!Boolean.FALSE.equals(pod.getSpec().getAutomountServiceAccountToken())) {
                String kubeconfig = plane.kubeconfigOf(namespace, pod.getSpec().getServiceAccountName());
                variables.put(
                        "KUBECONFIG",
                        Files.writeString(root.resolve("kubeconfig"), kubeconfig)
                                .toString());
            }
            container.getEnv().forEach(variable -> variables.put(variable.getName(), valueOf(variable)));
            Files.createDirectories(LOGS);
            process = command.redirectErrorStream(true)
                    .redirectOutput(Redirect.appendTo(log().toFile()))
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The JVM's launcher is one. The native archive has its executable under the same name. */
    static boolean isScript(Path executable) {
        try (InputStream in = Files.newInputStream(executable)) {
            return new String(in.readNBytes(2), UTF_8).equals("#!");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Path log() {
        return LOGS.resolve(name().replace('/', '.') + ".log");
    }

    private Path inRoot(String path) {
        return root.resolve(path.substring(1));
    }

    private String valueOf(EnvVar variable) {
        EnvVarSource source = variable.getValueFrom();
        if (source == null) {
            return variable.getValue().startsWith("/")
                    ? inRoot(variable.getValue()).toString()
                    : variable.getValue();
        }
        if (source.getSecretKeyRef() != null) {
            return secret(source.getSecretKeyRef().getName())
                    .get(source.getSecretKeyRef().getKey());
        }
        if (source.getConfigMapKeyRef() != null) {
            return configMap(source.getConfigMapKeyRef().getName())
                    .get(source.getConfigMapKeyRef().getKey());
        }
        assertThat(source.getFieldRef().getFieldPath()).isEqualTo("metadata.name");
        return pod.getMetadata().getName();
    }

    private void mount(VolumeMount mount) throws IOException {
        Volume volume = pod.getSpec().getVolumes().stream()
                .filter(any -> any.getName().equals(mount.getName()))
                .findAny()
                .orElseThrow();
        Path folder = inRoot(mount.getMountPath());
        Files.createDirectories(folder.getParent());
        if (volume.getPersistentVolumeClaim() != null) {
            String uid = plane.client
                    .persistentVolumeClaims()
                    .inNamespace(namespace)
                    .withName(volume.getPersistentVolumeClaim().getClaimName())
                    .require()
                    .getMetadata()
                    .getUid();
            Files.deleteIfExists(folder);
            Files.createSymbolicLink(
                    folder,
                    Files.createDirectories(machine.resolve(uid).resolve("lost+found"))
                            .getParent());
        } else if (volume.getProjected() == null) {
            Files.createDirectories(folder);
            var files = volume.getSecret() != null
                    ? secret(volume.getSecret().getSecretName())
                    : configMap(volume.getConfigMap().getName());
            for (Map.Entry<String, String> file : files.entrySet()) {
                Files.writeString(folder.resolve(file.getKey()), file.getValue());
            }
        }
    }

    private Map<String, String> secret(String name) {
        return decode(
                plane.client.secrets().inNamespace(namespace).withName(name).require());
    }

    static Map<String, String> decode(Secret secret) {
        return secret.getData().entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey,
                        entry -> new String(Base64.getDecoder().decode(entry.getValue()), UTF_8)));
    }

    private Map<String, String> configMap(String name) {
        return plane.client
                .configMaps()
                .inNamespace(namespace)
                .withName(name)
                .require()
                .getData();
    }

    private boolean passes(Probe probe) {
        if (probe == null) {
            return true;
        }
        int port = container.getPorts().stream()
                .filter(any -> any.getName().equals(probe.getHttpGet().getPort().getStrVal()))
                .findAny()
                .orElseThrow()
                .getContainerPort();
        try {
            var connection = (HttpURLConnection)
                    URI.create("http://" + ip + ":" + port + probe.getHttpGet().getPath())
                            .toURL()
                            .openConnection();
            connection.setReadTimeout(10_000);
            connection.getInputStream().close();
            return true;
        } catch (IOException refused) {
            return false;
        }
    }

    /** Sends SIGTERM once, and tells whether the process has ended. */
    boolean terminate() {
        if (process != null && !terminating) {
            process.destroy();
        }
        terminating = true;
        return process == null || !process.isAlive();
    }

    void kill() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
    }

    long pid() {
        return process.pid();
    }
}
