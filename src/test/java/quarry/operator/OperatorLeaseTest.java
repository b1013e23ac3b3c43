package quarry.operator;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.jdkhttp.JdkHttpClientFactory;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import quarry.operator.crd.Key;

class OperatorLeaseTest {
    @Test
    void itIsGivenUpInTimeThoughARenewalHangs() throws IOException {
        var created = new AtomicBoolean();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        // It has no lease, takes one, and then answers no more.
        server.createContext("/", request -> {
            if (request.getRequestMethod().equals("POST")) {
                created.set(true);
                byte[] lease = request.getRequestBody().readAllBytes();
                request.sendResponseHeaders(201, lease.length);
                request.getResponseBody().write(lease);
                request.close();
            } else if (!created.get()) {
                request.sendResponseHeaders(404, -1);
                request.close();
            }
        });
        server.start();
        Config config = Config.empty();
        config.setMasterUrl("http://127.0.0.1:" + server.getAddress().getPort());
        var lost = new CompletableFuture<Boolean>();

        try (var client = new KubernetesClientBuilder()
                .withHttpClientFactory(new JdkHttpClientFactory())
                .withConfig(config)
                .build()) {
            Runnable release = new OperatorLease(
                            new Key("system", "lease"), "me", Duration.ofSeconds(3), () -> lost.complete(true))
                    .acquire(client);

            // The client's retries alone would take two minutes.
            assertThat(lost).succeedsWithin(Duration.ofSeconds(30));
            assertThat(CompletableFuture.runAsync(release)).succeedsWithin(Duration.ofSeconds(30));
        } finally {
            server.stop(0);
        }
    }
}
