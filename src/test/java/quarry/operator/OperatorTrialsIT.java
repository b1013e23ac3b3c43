package quarry.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static quarry.operator.Namespace.order;
import static quarry.operator.Namespace.resource;
import static quarry.operator.Namespace.takeOrders;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import quarry.net.Authority;
import quarry.operator.crd.QuarryCluster;
import quarry.operator.crd.Queue;

/** Clusters of several nodes, and many resources. Each test has a namespace of its own. */
@EnabledIfSystemProperty(named = Installation.WANTED, matches = "true")
@EnabledIfSystemProperty(named = "trials", matches = "long")
class OperatorTrialsIT {
    @RegisterExtension
    static final Installation KUBERNETES = new Installation();

    private final List<String> confirmed = new ArrayList<>();
    private Namespace here;

    /** Which no finalizer may hold up. */
    @AfterEach
    void deleteTheNamespace() {
        KUBERNETES.kubelet.unschedulable.clear();
        KUBERNETES.plane.kubectl("delete --timeout 5m namespace", here.name());
    }

    private void applyExamples(String namespace, int nodes) {
        here = KUBERNETES.namespace(namespace);
        here.apply(
                "apiVersion: quarrymq.io/v1alpha1\nkind: QuarryCluster\nmetadata: {name: quarry}\nspec: {replicas: %d}"
                        .formatted(nodes));
        here.kubectl("apply -f kubernetes/examples/topology.yaml");
    }

    private ConnectionFactory application() {
        return here.client("quarry-0", "shop", here.secret("shop-user-credentials"));
    }

    private void publishMore() throws Exception {
        here.awaitTopology();
        List<String> bodies = IntStream.range(0, 100)
                .mapToObj(i -> "order " + (confirmed.size() + i))
                .toList();
        order(application(), bodies);
        confirmed.addAll(bodies);
    }

    private void scale(int nodes) {
        here.kubectl("scale quarrycluster quarry --replicas " + nodes);
    }

    private void awaitNodes(int nodes) throws Exception {
        List<String> names =
                IntStream.range(0, nodes).mapToObj(i -> "quarry-" + i).toList();
        here.awaitState(QuarryCluster.class, "quarry", "Running");
        assertThat(here.inBroker("cluster").orElseThrow().path("members").findValuesAsText("name"))
                .isEqualTo(names);
        here.eventually(() -> {
            assertThat(here.names(Pod.class)).isEqualTo(names);
            assertThat(here.inBroker("cluster").orElseThrow().findValues("current"))
                    .allMatch(current -> current.size() == nodes);
        });
    }

    private List<Long> processIds(int nodes) {
        return IntStream.range(0, nodes)
                .mapToObj(i -> here.pod("quarry-" + i).pid())
                .toList();
    }

    @Test
    void scalingKeepsMessagesAndRestartsNoMemberOfACluster() throws Exception {
        applyExamples("scaling", 1);
        publishMore();
        scale(3);
        awaitNodes(3);
        publishMore();
        List<Long> processes = processIds(3);

        scale(5);
        awaitNodes(5);
        publishMore();
        scale(3);
        here.awaitState(QuarryCluster.class, "quarry", "Scaling");
        KUBERNETES.operator().kill();
        awaitNodes(3);
        publishMore();
        here.eventually(() -> assertThat(here.names(PersistentVolumeClaim.class))
                .containsExactly("data-quarry-0", "data-quarry-1", "data-quarry-2"));
        assertThat(processIds(3)).isEqualTo(processes);

        scale(4); // A name that was removed comes back.
        awaitNodes(4);
        scale(1);
        awaitNodes(1);
        scale(0);
        here.eventually(() -> assertThat(here.list(Pod.class)).isEmpty());
        here.awaitState(Queue.class, "orders", "ClusterUnavailable: no node of cluster scaling/quarry is ready");
        scale(1);
        awaitNodes(1);
        assertThat(takeOrders(application())).isEqualTo(confirmed);
    }

    @Test
    void aScaleDownPassesANodeThatIsDownAndOutlivesTheConfigMap() throws Exception {
        applyExamples("shrinking", 3);
        awaitNodes(3);
        publishMore();
        KUBERNETES.kubelet.unschedulable.add("quarry-1");
        here.kubectl("delete pod quarry-1");

        scale(1);
        awaitNodes(1);
        here.kubectl("delete quarrycluster quarry --cascade=foreground");
        here.kubectl("delete configmap quarry-members");
        here.kubectl("apply -f kubernetes/examples/single-node.yaml");
        awaitNodes(1);
        here.awaitTopology();

        assertThat(here.names(PersistentVolumeClaim.class)).containsExactly("data-quarry-0");
        assertThat(takeOrders(application())).isEqualTo(confirmed);
    }

    @Test
    void aSizeThatDoesNotFitCanBeTakenBack() throws Exception {
        KUBERNETES.kubelet.unschedulable.add("quarry-2");
        applyExamples("crowded", 1);
        publishMore();
        List<Long> alone = processIds(1);

        scale(3);
        here.awaitState(QuarryCluster.class, "quarry", "Starting: waiting for quarry-2 to start");
        publishMore();
        assertThat(processIds(1)).isEqualTo(alone);
        scale(2);
        awaitNodes(2);

        scale(3);
        here.awaitState(QuarryCluster.class, "quarry", "Waiting: waiting for quarry-2");
        scale(2);
        awaitNodes(2);
        assertThat(takeOrders(application())).isEqualTo(confirmed);
    }

    @Test
    void anUpdateStopsOneNodeAtATimeAndABadImageOnlyOne() throws Exception {
        applyExamples("rolling", 3);
        awaitNodes(3);
        publishMore();
        List<Long> before = processIds(3);

        here.patch("quarrycluster", "quarry", "image: 'quarry:missing'");
        here.awaitState(QuarryCluster.class, "quarry", "Waiting: waiting for quarry-2");
        publishMore();
        assertThat(processIds(2)).isEqualTo(before.subList(0, 2));

        here.patch("quarrycluster", "quarry", "image: null, env: [{name: QUARRY_EVENT_LOOPS, value: '1'}]");
        Set<Long> servingCounts = new HashSet<>();
        here.eventually(() -> {
            servingCounts.add(here.list(Pod.class).stream()
                    .filter(pod -> Readiness.isPodReady(pod) && !pod.isMarkedForDeletion())
                    .count());
            assertThat(here.state(QuarryCluster.class, "quarry")).startsWith("Running");
        });
        assertThat(servingCounts).containsOnly(2L, 3L);
        assertThat(processIds(3)).doesNotContainAnyElementsOf(before);

        here.kubectl("delete quarrycluster quarry --cascade=foreground");
        here.kubectl("apply -f kubernetes/examples/single-node.yaml"); // On the volumes of three.
        awaitNodes(1);
        here.awaitTopology();
        assertThat(takeOrders(application())).isEqualTo(confirmed);
    }

    @Test
    void theProductionExampleServesTlsThroughARenewal() throws Exception {
        here = KUBERNETES.namespace("secure");
        Authority authority = Authority.root(KUBERNETES.folder, "Root");
        issueCertificate(authority);
        here.kubectl("apply -f kubernetes/examples/production.yaml");
        here.awaitState(QuarryCluster.class, "production", "Running");

        issueCertificate(authority); // The pods go on with the one before.
        here.apply(resource("Queue", "secret", "name: production", "name: secret"));
        here.awaitTopology();

        ConnectionFactory client = here.client("production-1", "/", here.secret("production-default-user"));
        assertThatThrownBy(client::newConnection).hasMessageContaining("refused");
        client.useSslProtocol(authority.trusted());
        try (Connection connection = client.newConnection()) {
            assertThat(connection.createChannel().queueDeclarePassive("secret").getQueue())
                    .isEqualTo("secret");
        }
    }

    private void issueCertificate(Authority authority) throws Exception {
        Authority.Pair pair = authority.server(Authority.EC_KEY);
        here.apply(here.kubectl("create secret tls production-tls --dry-run=client -o yaml --cert " + pair.chain()
                + " --key " + pair.key()));
    }

    @Test
    void volumesGrowWithTheSpec() {
        here = KUBERNETES.namespace("growing");
        here.apply("""
                apiVersion: storage.k8s.io/v1
                kind: StorageClass
                metadata: {name: elastic}
                provisioner: none
                allowVolumeExpansion: true
                ---
                apiVersion: v1
                kind: PersistentVolume
                metadata: {name: disk}
                spec: {storageClassName: elastic, capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /unused}}
                ---
                apiVersion: quarrymq.io/v1alpha1
                kind: QuarryCluster
                metadata: {name: quarry}
                spec: {persistence: {storageClassName: elastic, storage: 1Gi}}""");
        here.awaitState(QuarryCluster.class, "quarry", "Running");
        List<Long> before = processIds(1);

        here.patch("quarrycluster", "quarry", "persistence: {storage: 2Gi}");

        here.awaitState(QuarryCluster.class, "quarry", "Running");
        assertThat(here.kubectl("get pvc data-quarry-0 -o jsonpath={.spec.resources.requests.storage}"))
                .isEqualTo("2Gi");
        assertThat(processIds(1)).isEqualTo(before);
    }

    @Test
    void thePlainStatefulSetFormsAClusterWithItsDefinitions() throws Exception {
        here = KUBERNETES.namespace("plain");
        here.setSecret("quarry", "password: sesame, clusterSecret: sixteen-characters-or-more");
        here.kubectl("apply -k kubernetes/statefulset");
        here.eventually(() -> assertThat(here.list(Pod.class)).hasSize(3).allMatch(Readiness::isPodReady));

        Map<String, String> admin = Map.of("username", "admin", "password", "sesame");
        order(here.client("quarry-1", "/", admin), List.of("plain"));
        assertThat(takeOrders(here.client("quarry-2", "/", admin))).containsExactly("plain");
    }

    /** Prints how long they took, from the first being created to the last being ready. */
    @Test
    void aThousandResourcesConverge() throws Exception {
        applyExamples("thousand", 1);
        here.awaitTopology();
        List<String> resources = IntStream.range(0, 100)
                .boxed()
                .flatMap(OperatorTrialsIT::tenResources)
                .toList();

        Instant start = Instant.now();
        ControlPlane.succeed(KUBERNETES.plane.tryKubectl(String.join("\n---\n", resources), "-n thousand create -f -"));
        Duration creating = Duration.between(start, Instant.now());
        here.eventually(() -> assertThat(here.kubectl("get bindings.quarrymq.io -o jsonpath={..reason}")
                        .split(" "))
                .hasSize(301)
                .containsOnly("Declared"));
        here.awaitTopology();
        System.out.printf(
                "1,000 resources were created in %d ms, and all were ready after %d ms%n",
                creating.toMillis(), Duration.between(start, Instant.now()).toMillis());

        JsonNode definitions = here.inBroker("definitions/shop").orElseThrow();
        assertThat(definitions.path("queues")).hasSize(302);
        assertThat(definitions.path("bindings")).hasSize(301);
        assertThat(here.inBroker("vhosts/shop/permissions").orElseThrow()).hasSize(103);
    }

    /** Each comes before what it needs. */
    private static Stream<String> tenResources(int service) {
        String name = "service" + service;
        Stream<String> queues = IntStream.range(0, 3)
                .mapToObj(i -> name + "-" + i)
                .flatMap(queue -> Stream.of(
                        resource(
                                "Binding",
                                queue,
                                "vhost: shop, source: %s, destination: %s, routingKey: %2$s".formatted(name, queue)),
                        resource("Queue", queue, "vhost: shop, name: " + queue)));
        return Stream.concat(
                queues,
                Stream.of(
                        resource("Exchange", name, "vhost: shop, name: " + name),
                        resource(
                                "Policy",
                                name,
                                "vhost: shop, name: %s, pattern: ^%1$s-, definition: {max-length: 1000}"
                                        .formatted(name)),
                        resource(
                                "Permission",
                                name,
                                "vhost: shop, userReference: {name: %s}, permissions: {read: ^%1$s-}".formatted(name)),
                        resource("User", name, "tags: []")));
    }
}
