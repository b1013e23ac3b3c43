package quarry.cli;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import quarry.operator.Operator;

@Command(
        name = "operator",
        description = "Runs Quarry's Kubernetes operator.",
        footer = "%nIt uses KUBECONFIG, ~/.kube/config or its pod's ServiceAccount; see docs/kubernetes.md.")
final class OperatorCommand implements Callable<Integer> {
    @Option(
            names = "--image",
            paramLabel = "IMAGE",
            description = "For clusters that name none. By default, that of the operator's own pod.")
    private @Nullable String image;

    @Option(
            names = "--resync",
            paramLabel = "SECONDS",
            description = "How often to repair drift and to read Secrets again. Default: ${DEFAULT-VALUE}.")
    private int resyncSeconds = 10;

    @Override
    public Integer call() {
        if (resyncSeconds < 1) {
            System.err.println("quarry: --resync must be 1 or more");
            return 2;
        }
        System.err.println("quarry: " + Operator.run(image, Duration.ofSeconds(resyncSeconds)));
        return 1;
    }
}
