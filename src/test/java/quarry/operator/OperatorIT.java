package quarry.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static quarry.operator.Namespace.order;
import static quarry.operator.Namespace.resource;
import static quarry.operator.Namespace.takeOrders;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.AuthenticationFailureException;
import com.rabbitmq.client.ConnectionFactory;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Service;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import quarry.ctl.Route;
import quarry.operator.crd.Exchange;
import quarry.operator.crd.Policy;
import quarry.operator.crd.QuarryCluster;
import quarry.operator.crd.Queue;
import quarry.operator.crd.User;

/** The examples on one node. The tests share the cluster, so those that end it come last. */
@EnabledIfSystemProperty(named = Installation.WANTED, matches = "true")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OperatorIT {
    @RegisterExtension
    static final Installation KUBERNETES = new Installation();

    private static Namespace shop;

    @BeforeAll
    static void applyTheExamplesInTheWrongOrder() {
        KUBERNETES.plane.kubectl(
                "-n quarry-system patch deployment quarry-operator --type json -p",
                "[{op: add, path: /spec/template/spec/containers/0/args/-, value: --resync=1}]");
        shop = KUBERNETES.namespace("shop");
        shop.kubectl("apply -f kubernetes/examples/topology.yaml -f kubernetes/examples/network-policy.yaml");
        shop.awaitState(Queue.class, "orders", "ClusterMissing: there is no QuarryCluster shop/quarry");
        shop.kubectl("apply -f kubernetes/examples/single-node.yaml");
        shop.awaitState(QuarryCluster.class, "quarry", "Running");
        shop.awaitTopology();
    }

    private static ConnectionFactory application() {
        return shop.client("quarry-0", "shop", shop.secret("shop-user-credentials"));
    }

    private static String ownersOfTheVolume() {
        return shop.kubectl("get pvc data-quarry-0 -o jsonpath={.metadata.ownerReferences[*].kind}");
    }

    private static void logIn(ConnectionFactory client) throws Exception {
        client.newConnection().close();
    }

    @Test
    void aMessageGoesThroughTheDeclaredTopologyWithTheGeneratedLogin() throws Exception {
        order(application(), List.of("first"));

        assertThat(takeOrders(application())).containsExactly("first");
        JsonNode queue = shop.inBroker("queues/shop/orders").orElseThrow();
        assertThat(queue.path("type").asText()).isEqualTo("quorum");
        assertThat(queue.path("policy").asText()).isEqualTo("orders");
        assertThat(queue.path("operator_policy").asText()).isEqualTo("retries");
        assertThat(shop.inBroker("users/guest")).isEmpty();
    }

    @Test
    void kedasUserSeesTheLengthOfAQueue() throws Exception {
        String example = Files.readString(Path.of("kubernetes/examples/keda.yaml"));
        shop.apply(example.substring(0, example.indexOf("apiVersion: keda.sh")));
        shop.awaitTopology();

        JsonNode queue = shop.as("keda-user-credentials", api -> api.get(Route.ROOT.then("queues/shop/orders")));
        assertThat(queue.has("messages")).isTrue();
    }

    @Test
    void driftIsRepaired() throws Exception {
        String before = shop.inBroker("definitions/shop").orElseThrow().toString();

        shop.deleteInBroker("vhosts/shop");
        shop.deleteInBroker("users/shop.shop");
        shop.kubectl("delete service quarry");

        shop.eventually(() -> {
            assertThat(shop.inBroker("definitions/shop").orElseThrow()).hasToString(before);
            logIn(application());
            assertThat(shop.names(Service.class)).contains("quarry");
        });
    }

    @Test
    void aUserFollowsItsSecret() throws Exception {
        shop.apply(
                resource("Permission", "app", "userReference: {name: app}, vhost: /, permissions: {read: .*}"),
                resource("User", "app", "importCredentialsSecret: {name: app-login}"));
        shop.awaitState(User.class, "app", "SecretMissing: there is no Secret shop/app-login");
        shop.setSecret("app-login", "username: ann, password: first");
        ConnectionFactory first = shop.client("quarry-0", "/", Map.of("username", "ann", "password", "first"));
        shop.eventually(() -> logIn(first));

        shop.setSecret("app-login", "username: ann, password: 'sé\"cond'");
        shop.eventually(() -> logIn(shop.client("quarry-0", "/", Map.of("username", "ann", "password", "sé\"cond"))));
        assertThatThrownBy(() -> logIn(first)).isInstanceOf(AuthenticationFailureException.class);

        shop.setSecret("app-login", "username: bob, password: third");
        shop.eventually(() -> assertThat(shop.inBroker("users/ann")).isEmpty());
        assertThat(shop.secret("app-user-credentials")).containsEntry("username", "bob");
        logIn(shop.client("quarry-0", "/", shop.secret("app-user-credentials")));

        shop.kubectl("delete users.quarrymq.io/app permissions.quarrymq.io/app");
        assertThat(shop.inBroker("users/bob")).isEmpty();
        shop.eventually(() ->
                assertThat(shop.names(Secret.class)).contains("app-login").doesNotContain("app-user-credentials"));
    }

    @Test
    void generatedPasswordsCanBeChanged() throws Exception {
        ConnectionFactory old = application();

        shop.kubectl("delete secret shop-user-credentials");
        shop.kubectl("patch secret quarry-default-user -p", "stringData: {password: rotated}");

        shop.eventually(() -> {
            logIn(application());
            assertThat(shop.inBroker("whoami")).isPresent();
        });
        assertThatThrownBy(() -> logIn(old)).isInstanceOf(AuthenticationFailureException.class);
    }

    @Test
    void aRefusedSpecShowsTheReasonAndHarmsNoOther() throws Exception {
        shop.setSecret("takeover", "username: quarry-operator, password: mine");
        shop.apply(
                resource("Queue", "stream", "name: stream, type: stream"),
                resource("Queue", "negative", "name: negative, arguments: {x-max-length: -1}"),
                resource("Queue", "clash", "vhost: shop, name: orders, type: classic, deletionPolicy: delete"),
                resource("Policy", "clash", "vhost: shop, name: orders, pattern: x, definition: {max-length: 1}"),
                resource("User", "takeover", "importCredentialsSecret: {name: takeover}"),
                resource("Queue", "odd", "name: \"a/b\\n\\\"c\\\" %2F ..\", deletionPolicy: delete"));

        shop.awaitState(Queue.class, "odd", "Declared");
        shop.awaitState(Queue.class, "stream", "Refused: streams are not supported");
        shop.awaitState(Policy.class, "clash", "Refused: it is defined differently by Policy shop/orders");
        shop.awaitState(User.class, "takeover", "Refused: the user 'quarry-operator' is the operator's to manage");
        shop.awaitState(Queue.class, "clash", "Refused: inequivalent arg");
        shop.eventually(() -> assertThat(shop.state(Queue.class, "negative")).contains("Refused", "x-max-length"));

        shop.patch("queue", "stream", "type: quorum");
        shop.awaitState(Queue.class, "stream", "Declared");
        shop.kubectl("delete queue/stream queue/negative queue/clash queue/odd policy/clash user/takeover");
        assertThat(shop.inBroker("queues/shop/orders")).isPresent();
        assertThat(shop.inBroker("policies/shop/orders")).isPresent();
        assertThat(shop.inBroker("queues/%2F").orElseThrow().findValuesAsText("name"))
                .containsExactly("stream");
    }

    @Test
    void aLimitRefusesOnlyWhatIsPastItAndCanBeLifted() {
        shop.apply(
                resource("Vhost", "small", "name: small, limits: {queues: 1}, deletionPolicy: delete"),
                resource("Queue", "small-1", "vhost: small, name: first"),
                resource("Queue", "small-2", "vhost: small, name: second"));
        shop.awaitState(Queue.class, "small-1", "Declared");
        shop.eventually(() -> assertThat(shop.state(Queue.class, "small-2")).contains("Refused", "limit"));

        shop.patch("vhost", "small", "limits: null");
        shop.awaitTopology();
        shop.kubectl("delete vhost/small queue/small-1 queue/small-2");
        shop.eventually(() -> assertThat(shop.inBroker("vhosts/small")).isEmpty());
    }

    @Test
    void theApiServerRefusesWhatCannotWork() {
        String cluster = "apiVersion: quarrymq.io/v1alpha1\nkind: QuarryCluster\nmetadata: {name: %s}\nspec: {%s}";
        Map.of(
                        resource("Queue", "orders", "vhost: shop, name: renamed"), "cannot be changed",
                        resource(
                                        "Binding",
                                        "orders",
                                        "vhost: shop, source: events, destination: orders, routingKey: 'order.#', arguments: {a: 1}"),
                                "cannot be changed",
                        resource("Permission", "nobody", "vhost: /, permissions: {}"),
                                "give either user or userReference",
                        cluster.formatted("a.b", "replicas: 1"), "the name must start with a letter",
                        cluster.formatted("big", "persistence: {storage: lots}"), "must be a size",
                        cluster.formatted("quarry", "persistence: {storage: 1Gi}"), "a volume cannot shrink",
                        cluster.formatted("quarry", "persistence: {storageClassName: fast}"),
                                "storageClassName cannot be changed")
                .forEach((yaml, reason) ->
                        assertThat(shop.tryApply(yaml).output()).contains(reason));
    }

    @Test
    void anotherNamespaceNeedsTheClustersConsent() throws Exception {
        Namespace guest = KUBERNETES.namespace("guest");
        guest.apply(resource("Exchange", "visit", "name: quarry, namespace: shop", "name: visit"));
        guest.awaitState(
                Exchange.class,
                "visit",
                "ClusterMissing: there is no QuarryCluster shop/quarry with guest in its allowedNamespaces");
        assertThat(shop.inBroker("exchanges/%2F/visit")).isEmpty();

        shop.patch("quarrycluster", "quarry", "allowedNamespaces: [guest]");
        guest.awaitState(Exchange.class, "visit", "Declared");

        shop.patch("quarrycluster", "quarry", "allowedNamespaces: []");
        guest.awaitState(Exchange.class, "visit", "ClusterMissing");
        guest.kubectl("delete exchange visit");
        assertThat(shop.inBroker("exchanges/%2F/visit")).isPresent();
    }

    @Test
    void aClusterTakesOverNothingThatIsInItsWay() {
        shop.kubectl("create service clusterip web --tcp 80");
        shop.apply(
                "apiVersion: quarrymq.io/v1alpha1\nkind: QuarryCluster\nmetadata: {name: web}\nspec: {deletionPolicy: delete}");

        shop.awaitState(QuarryCluster.class, "web", "Failed: the Service shop/web is in the way");
        assertThat(shop.get(Service.class, "web").getSpec().getSelector()).containsOnlyKeys("app");
        shop.kubectl("delete quarrycluster/web service/web");
    }

    @Test
    void aDeletionTakesOnlyWhatNoOtherResourceDeclares() throws Exception {
        String between =
                "source: amq.headers, destination: amq.fanout, destinationType: exchange, routingKey: 'a.# ~%'";
        shop.apply(
                resource("Binding", "one", between + ", arguments: {size: 1, ratio: 0.5}"),
                resource("Binding", "twin", between + ", arguments: {size: 1, ratio: 0.5}"),
                resource("Binding", "other", between + ", arguments: {size: '1', ratio: 0.5}"));
        shop.awaitTopology();
        String bindings = "bindings/%2F/e/amq.headers/e/amq.fanout";

        shop.kubectl("delete bindings.quarrymq.io twin");
        assertThat(shop.inBroker(bindings).orElseThrow()).hasSize(2);
        shop.kubectl("delete bindings.quarrymq.io one");
        assertThat(shop.inBroker(bindings).orElseThrow().findValues("size"))
                .singleElement()
                .matches(JsonNode::isTextual);
        shop.kubectl("delete bindings.quarrymq.io other");
        assertThat(shop.inBroker(bindings).orElseThrow()).isEmpty();
    }

    @Test
    void aDelayedExchangeStaysThoughItsResourceAsksForAnotherType() throws Exception {
        shop.apply(resource(
                "Exchange", "later", "name: later, type: x-delayed-message, arguments: {x-delayed-type: direct}"));
        shop.awaitState(Exchange.class, "later", "Declared");
        shop.patch("exchange", "later", "type: direct");
        shop.awaitState(Exchange.class, "later", "Refused");

        shop.kubectl("delete exchange later");
        assertThat(shop.inBroker("exchanges/%2F/later")).isPresent();
    }

    @Test
    void aQueueGoesOnlyIfItsResourceSaysSo() throws Exception {
        order(application(), List.of("kept"));
        shop.patch("queue", "orders", "deletionPolicy: delete, deleteIfEmpty: true");
        shop.awaitTopology();

        shop.kubectl("delete queue orders --wait=false");
        shop.awaitState(Queue.class, "orders", "DeletionWaits");
        assertThat(takeOrders(application())).containsExactly("kept");
        shop.eventually(() -> assertThat(shop.get(Queue.class, "orders")).isNull());
        assertThat(shop.inBroker("queues/shop/orders")).isEmpty();

        shop.kubectl("apply -f kubernetes/examples/topology.yaml");
        shop.awaitTopology();
    }

    @Test
    @Order(Integer.MAX_VALUE - 1)
    void messagesOutliveTheDeletionOfEveryResource() throws Exception {
        order(application(), List.of("survivor"));

        shop.kubectl("delete -f kubernetes/examples/topology.yaml");
        assertThat(shop.inBroker("users/shop.shop")).isEmpty();
        assertThat(shop.inBroker("exchanges/shop/events")).isEmpty();
        assertThat(shop.inBroker("policies/shop").orElseThrow()).isEmpty();
        assertThat(shop.inBroker("operator-policies/shop").orElseThrow()).isEmpty();
        shop.kubectl("delete -f kubernetes/examples/single-node.yaml");
        shop.eventually(() -> assertThat(shop.list(Pod.class)).isEmpty());

        shop.kubectl("apply -f kubernetes/examples/single-node.yaml -f kubernetes/examples/topology.yaml");
        shop.awaitTopology();
        assertThat(takeOrders(application())).containsExactly("survivor");
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void aClusterThatSaysSoLeavesNothingButOnlyWhenItIsItselfDeleted() throws Exception {
        order(application(), List.of("kept"));
        shop.patch("quarrycluster", "quarry", "deletionPolicy: delete");
        shop.awaitState(QuarryCluster.class, "quarry", "Running");
        assertThat(ownersOfTheVolume()).isEqualTo("QuarryCluster");
        shop.patch("quarrycluster", "quarry", "deletionPolicy: retain");
        shop.awaitState(QuarryCluster.class, "quarry", "Running");
        assertThat(ownersOfTheVolume()).isEmpty();
        shop.patch("quarrycluster", "quarry", "deletionPolicy: delete");
        shop.awaitState(QuarryCluster.class, "quarry", "Running");

        long before = shop.pod("quarry-0").pid();
        shop.kubectl("delete statefulset quarry");
        shop.eventually(() -> {
            assertThat(shop.pod("quarry-0").pid()).isNotEqualTo(before);
            logIn(application());
        });
        assertThat(takeOrders(application())).containsExactly("kept");

        shop.kubectl("delete quarrycluster quarry");
        shop.kubectl("delete -f kubernetes/examples/topology.yaml --timeout 2m");

        shop.eventually(() -> assertThat(
                        shop.kubectl("get all,pvc,pdb,secret,configmap -o name -l app.kubernetes.io/name=quarry"))
                .isEmpty());
        assertThat(KUBERNETES.operator().log()).content().doesNotContain("ERROR", "forbidden");
    }
}
