package quarry.operator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.jdkhttp.JdkHttpClientFactory;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import quarry.FreePorts;

/** A real etcd, API server and controller manager on loopback, from {@code bin/kube-apiserver}. */
final class ControlPlane implements AutoCloseable {
    record Result(int status, String output) {}

    final KubernetesClient client;

    private final Path state;
    private final int port = threeFreePorts();

    ControlPlane(Path state) throws IOException {
        this.state = state;
        succeed(run("", List.of("start")));
        client = new KubernetesClientBuilder()
                .withHttpClientFactory(new JdkHttpClientFactory())
                .withConfig(Config.fromKubeconfig(state.resolve("kubeconfig").toFile()))
                .build();
    }

    /** The command is split at spaces, and the further arguments are not. */
    String kubectl(String command, String... more) {
        return succeed(tryKubectl("", command, more));
    }

    Result tryKubectl(String input, String command, String... more) {
        return run(
                input,
                Stream.concat(Stream.of(("kubectl " + command).split(" ")), Stream.of(more))
                        .toList());
    }

    static String succeed(Result result) {
        assertThat(result.status).as(result.output).isZero();
        return result.output.strip();
    }

    /** What a pod finds in its ServiceAccount's folder, as a kubeconfig. */
    String kubeconfigOf(String namespace, String serviceAccount) {
        return """
                apiVersion: v1
                kind: Config
                current-context: pod
                clusters: [{name: test, cluster: {server: "https://127.0.0.1:%d", certificate-authority: "%s"}}]
                users: [{name: pod, user: {token: %s}}]
                contexts: [{name: pod, context: {cluster: test, user: pod, namespace: %s}}]
                """.formatted(
                        port,
                        state.resolve("ca.crt"),
                        kubectl("create token --duration 4h -n " + namespace, serviceAccount),
                        namespace);
    }

    private Result run(String input, List<String> arguments) {
        var command = new ProcessBuilder("bin/kube-apiserver").redirectErrorStream(true);
        command.command().addAll(arguments);
        command.environment().putAll(Map.of("KUBE_STATE_DIR", state.toString(), "KUBE_PORT", String.valueOf(port)));
        try {
            Process process = command.start();
            try (OutputStream in = process.getOutputStream()) {
                in.write(input.getBytes(UTF_8));
            }
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            return new Result(process.onExit().join().exitValue(), output);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static int threeFreePorts() {
        return ThreadLocalRandom.current()
                .ints(100, 10_000, 15_000)
                .filter(first -> IntStream.range(first, first + 3).allMatch(FreePorts::isFree))
                .findFirst()
                .orElseThrow();
    }

    @Override
    public void close() {
        client.close();
        succeed(run("", List.of("stop")));
    }
}
