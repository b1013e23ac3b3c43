package quarry.operator;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A control plane with the CRDs and the operator installed as the docs say, for the tests of one class. */
final class Installation implements BeforeAllCallback, AfterAllCallback {
    /** The system property that says that {@code bin/kube-apiserver} may be used. */
    static final String WANTED = "kubernetes";

    ControlPlane plane;
    Kubelet kubelet;
    Path folder;

    @Override
    public void beforeAll(ExtensionContext context) throws IOException {
        folder = Files.createTempDirectory("quarry-kubernetes-");

        plane = new ControlPlane(folder.resolve("control-plane"));
        kubelet = new Kubelet(plane, folder);
        plane.kubectl("apply --server-side -k kubernetes");
        plane.kubectl("wait --for condition=Established crd --all");
    }

    /** One that admits only pods of the strictest standard. */
    Namespace namespace(String name) {
        plane.kubectl("create namespace", name);
        plane.kubectl("label namespace", name, "pod-security.kubernetes.io/enforce=restricted");
        return new Namespace(this, name);
    }

    PodProcess operator() {
        return kubelet.processOf("quarry-system", "quarry-operator");
    }

    @Override
    public void afterAll(ExtensionContext context) throws Exception {
        ControlPlane opened = plane;
        try (opened) {
            if (kubelet != null) {
                kubelet.close();
            }
        } finally {
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }
}
