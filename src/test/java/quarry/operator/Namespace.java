package quarry.operator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.GetResponse;
import com.rabbitmq.client.MessageProperties;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import javax.net.ssl.SSLContext;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import quarry.ctl.Api;
import quarry.ctl.Route;
import quarry.operator.crd.TopologyResource;

/** What a user does in one namespace, with kubectl and with the clients of a cluster there. */
record Namespace(Installation installation, String name) {
    private static final String ADMIN = "quarry-default-user";
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    String kubectl(String command, String... more) {
        return installation.plane.kubectl("-n " + name + " " + command, more);
    }

    ControlPlane.Result tryApply(String yaml) {
        return installation.plane.tryKubectl(yaml, "-n " + name + " apply --server-side --force-conflicts -f -");
    }

    void apply(String... resources) {
        ControlPlane.succeed(tryApply(String.join("\n---\n", resources)));
    }

    /** A topology resource for the cluster {@code quarry} of the same namespace. */
    static String resource(String kind, String name, String fields) {
        return resource(kind, name, "name: quarry", fields);
    }

    static String resource(String kind, String name, String cluster, String fields) {
        return "apiVersion: quarrymq.io/v1alpha1\nkind: %s\nmetadata: {name: %s}\nspec: {clusterReference: {%s}, %s}"
                .formatted(kind, name, cluster, fields);
    }

    void patch(String kind, String resource, String spec) {
        kubectl("patch --type merge", kind + ".quarrymq.io", resource, "-p", "spec: {" + spec + "}");
    }

    void eventually(ThrowingRunnable check) {
        Awaitility.await()
                .atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(200))
                .pollInSameThread()
                .failFast(installation.kubelet::check)
                .ignoreExceptions()
                .untilAsserted(check);
    }

    <T extends HasMetadata> T get(Class<T> kind, String resource) {
        return installation
                .plane
                .client
                .resources(kind)
                .inNamespace(name)
                .withName(resource)
                .get();
    }

    <T extends HasMetadata> List<T> list(Class<T> kind) {
        return installation
                .plane
                .client
                .resources(kind)
                .inNamespace(name)
                .list()
                .getItems();
    }

    List<String> names(Class<? extends HasMetadata> kind) {
        return list(kind).stream().map(found -> found.getMetadata().getName()).toList();
    }

    /** As in {@code Refused: no such vhost}, once the operator has seen the present spec. */
    String state(Class<? extends HasMetadata> kind, String resource) {
        return state(get(kind, resource));
    }

    String state(HasMetadata resource) {
        JsonNode status = installation
                .plane
                .client
                .getKubernetesSerialization()
                .convertValue(resource, JsonNode.class)
                .path("status");
        return status.path("observedGeneration").asLong()
                        == resource.getMetadata().getGeneration()
                ? status.at("/conditions/0/reason").asText() + ": "
                        + status.at("/conditions/0/message").asText()
                : "unseen";
    }

    void awaitState(Class<? extends HasMetadata> kind, String resource, String start) {
        eventually(() -> assertThat(state(kind, resource)).startsWith(start));
    }

    void awaitTopology() {
        eventually(() -> assertThat(TopologyResource.KINDS.stream()
                        .flatMap(kind -> list(kind).stream())
                        .map(this::state))
                .containsOnly("Declared: "));
    }

    Map<String, String> secret(String secret) {
        return PodProcess.decode(get(Secret.class, secret));
    }

    void setSecret(String secret, String values) {
        apply("apiVersion: v1\nkind: Secret\nmetadata: {name: %s}\nstringData: {%s}".formatted(secret, values));
    }

    PodProcess pod(String pod) {
        return installation.kubelet.processOf(name, pod);
    }

    /** The HTTP API of the cluster {@code quarry}, with the login in a Secret. */
    <T> T as(String secret, Function<Api, T> calls) throws Exception {
        Map<String, String> login = secret(secret);
        try (var api = new Api(
                "http://" + pod("quarry-0").ip + ":15672",
                login.get("username"),
                login.get("password"),
                SSLContext.getDefault(),
                PATIENCE)) {
            return calls.apply(api);
        }
    }

    Optional<JsonNode> inBroker(String path) throws Exception {
        return as(ADMIN, api -> api.find(Route.ROOT.then(path)));
    }

    void deleteInBroker(String path) throws Exception {
        as(
                ADMIN,
                api -> api.send(Route.ROOT, api.request(Route.ROOT.then(path)).DELETE())
                        .json());
    }

    ConnectionFactory client(String pod, String vhost, Map<String, String> login) {
        var factory = new ConnectionFactory();
        factory.setHost(pod(pod).ip);
        factory.setVirtualHost(vhost);
        factory.setUsername(login.get("username"));
        factory.setPassword(login.get("password"));
        factory.setAutomaticRecoveryEnabled(false);
        return factory;
    }

    /** Publishes to the exchange of the examples, and waits for the confirms. */
    static void order(ConnectionFactory client, List<String> bodies) throws Exception {
        try (Connection connection = client.newConnection()) {
            Channel channel = connection.createChannel();
            channel.confirmSelect();
            for (String body : bodies) {
                channel.basicPublish(
                        "events", "order.placed", MessageProperties.PERSISTENT_BASIC, body.getBytes(UTF_8));
            }
            channel.waitForConfirmsOrDie(PATIENCE.toMillis());
        }
    }

    /** Empties the queue of the examples. */
    static List<String> takeOrders(ConnectionFactory client) throws Exception {
        try (Connection connection = client.newConnection()) {
            Channel channel = connection.createChannel();
            List<String> bodies = new ArrayList<>();
            for (GetResponse got; (got = channel.basicGet("orders", true)) != null; ) {
                bodies.add(new String(got.getBody(), UTF_8));
            }
            return bodies;
        }
    }
}
