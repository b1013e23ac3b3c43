package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static quarry.blackbox.Client.eventually;
import static quarry.blackbox.Declarations.boundQueue;
import static quarry.blackbox.Declarations.declareQueue;
import static quarry.blackbox.Declarations.delayedExchange;
import static quarry.blackbox.Letter.letter;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.Delivery;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import quarry.SteadyLeaders;
import quarry.ctl.Ctl;

/** Three nodes as one broker. The tests share them, and each leaves them all running. */
@BlackBox
@QuarryOnly
@TestInstance(Lifecycle.PER_CLASS)
class ClusterIT implements SteadyLeaders.Fixture {
    private static final int NODES = 3;

    @AutoClose
    private final ClusterProcesses cluster = new ClusterProcesses(NODES);

    private final List<Client> clients = new ArrayList<>();

    @BeforeAll
    void start() throws IOException {
        cluster.start().awaitHome(NODES);
    }

    @Override
    public long depositions() throws IOException {
        return cluster.depositions();
    }

    @AfterEach
    @Override
    public void calmDown() throws IOException {
        clients.forEach(Client::close);
        cluster.network.heal();
        cluster.revive(IntStream.range(0, NODES)
                .filter(node -> !cluster.node(node).process().isAlive())
                .toArray());
        IntStream.range(0, NODES).forEach(node -> cluster.node(node).awaitLogin());
        cluster.awaitCalm(0, NODES);
        cluster.awaitHome(NODES);
        assertThat(cluster.errors()).isEmpty();
    }

    private Client on(int node) {
        var client = new Client(cluster.node(node).amqpUri());
        clients.add(client);
        return client;
    }

    private void revive(int node) {
        eventually().untilAsserted(() -> Ctl.at(cluster.node(0).httpUri()).ok("revive", ClusterProcesses.nameOf(node)));
    }

    private int readiness(int node) {
        return cluster.http(node).status("GET", "health/checks/is-in-service");
    }

    @Test
    @SteadyLeaders
    void aBindingThatWasAnsweredOnOneNodeRoutesOnAnotherAtOnce() throws Exception {
        Client binder = on(1);
        Client publisher = on(2);
        String queue = on(0).queue();
        String exchange = binder.exchange("direct");

        for (int i = 0; i < 100; i++) {
            binder.channel().queueBind(queue, exchange, "key");
            publisher.publish(exchange, "key", "bound");
            binder.channel().queueUnbind(queue, exchange, "key");
            publisher.publish(exchange, "key", "unbound");
        }

        assertThat(publisher.drain(queue)).hasSize(100).containsOnly("bound");
    }

    @Test
    @SteadyLeaders
    void everyNodeListsAndCountsTheSameAndClosesAnotherNodesConnection() throws Exception {
        String queue = on(0).queue("one", "two", "three");
        Channel consumer = on(1).newChannel();
        consumer.basicQos(1);
        Inbox.consume(consumer, queue).take();
        Http user = cluster.http(2).user("", "/");
        Connection connection = user.connect(on(1), "/");

        for (int node = 0; node < NODES; node++) {
            JsonNode seen = cluster.http(node).get(Http.path("queues", "/", queue));
            assertThat(Stream.of("node", "messages_ready", "messages_unacknowledged", "consumers"))
                    .map(field -> seen.path(field).asText())
                    .containsExactly("n0", "2", "1", "1");
            assertThat(seen.path("members")).map(JsonNode::asText).containsExactly("n0", "n1", "n2");
            assertThat(seen.path("consumer_details")).hasSize(1);
            assertThat(cluster.http(node).get("nodes").findValuesAsText("running"))
                    .containsExactly("true", "true", "true");
            assertThat(cluster.http(node).get("connections").findValuesAsText("user"))
                    .contains(user.name());
        }
        cluster.http(0).delete("connections/username/" + user.name());
        eventually().until(() -> !connection.isOpen());
    }

    @Test
    @SteadyLeaders
    void directRepliesCrossNodes() throws Exception {
        Channel asker = on(1).newChannel();
        Client server = on(2);
        String requests = on(0).queue();
        var reply = new CompletableFuture<String>();
        asker.basicConsume("amq.rabbitmq.reply-to", true, (tag, got) -> reply.complete(Letter.text(got)), tag -> {});

        asker.basicPublish(
                "",
                requests,
                new AMQP.BasicProperties.Builder()
                        .replyTo("amq.rabbitmq.reply-to")
                        .build(),
                new byte[0]);
        Delivery request = Inbox.consume(server.newChannel(), requests).take();
        server.publish("", request.getProperties().getReplyTo(), "pong");

        assertThat(reply).succeedsWithin(Client.PATIENCE).isEqualTo("pong");
    }

    @Test
    @SteadyLeaders
    void whenANodeDiesItsDurableQueuesGoOnWithAllTheyKnewAndItsOthersGo() throws Exception {
        Client doomed = on(1);
        Client survivor = on(2);
        String counted = declareQueue(doomed, Map.of("x-queue-type", "quorum"));
        String unique = declareQueue(doomed, Map.of("x-message-deduplication", true));
        String delayed = delayedExchange(doomed, "fanout");
        String late = boundQueue(doomed, delayed, "");
        String selfDeleting = doomed.channel()
                .queueDeclare(doomed.name(), true, false, true, null)
                .getQueue();
        String exclusive = doomed.channel().queueDeclare().getQueue();
        String transientQueue = doomed.channel()
                .queueDeclare(doomed.name(), false, false, false, null)
                .getQueue();
        Inbox ofTransient = Inbox.consume(survivor.newChannel(), transientQueue);
        Inbox inbox = Inbox.consume(survivor.newChannel(), selfDeleting);
        survivor.publish("", exclusive, "from afar");
        assertThat(doomed.drain(exclusive)).containsExactly("from afar");
        survivor.publish("", counted, "failed once");
        survivor.channel()
                .basicReject(
                        survivor.channel()
                                .basicGet(counted, false)
                                .getEnvelope()
                                .getDeliveryTag(),
                        true);
        survivor.publish("", counted, "written after the count");
        letter("original").id("id").send(survivor, unique);
        letter("late").delay(2_000).send(survivor, delayed, "");
        survivor.publish("", selfDeleting, "held");
        Delivery held = inbox.take();

        cluster.node(1).kill();
        letter("duplicate").id("id").send(survivor, unique);

        assertThat(inbox.take(1)).containsExactly("held again");
        inbox.ack(held);
        survivor.publish("", selfDeleting, "after an old tag");
        assertThat(inbox.take(1)).singleElement().asString().startsWith("after an old tag");
        assertThat(survivor.drain(unique)).singleElement().asString().startsWith("original");
        assertThat(survivor.channel().basicGet(counted, true).getProps().getHeaders())
                .containsEntry("x-delivery-count", 1L);
        assertThat(Letter.text(Inbox.consume(survivor.newChannel(), late).take()))
                .isEqualTo("late");
        eventually().until(ofTransient::isCancelledByBroker);
        assertThat(survivor.hasQueue(exclusive)).isFalse();
        assertThat(survivor.hasQueue(transientQueue)).isFalse();
        assertThat(cluster.http(0).get("nodes/n1").path("running").asBoolean(true))
                .isFalse();
        assertThat(Ctl.at(cluster.node(0).httpUri()).fails(69, "check_if_node_is_quorum_critical"))
                .contains("no majority");
        inbox.getChannel().close();
        eventually().until(() -> !survivor.hasQueue(selfDeleting));
    }

    @Test
    void aMinorityConfirmsNothingIsNotReadyAndRecoversByItself() throws Exception {
        Client cutOff = on(2);
        String queue = cutOff.queue("before");
        var confirmed = new AtomicBoolean();
        cutOff.channel().addConfirmListener((tag, multiple) -> confirmed.set(true), (tag, multiple) -> {});

        cluster.network.cut(2, 0);
        cluster.network.cut(2, 1);
        letter("lonely").publish(cutOff.channel(), "", queue);
        on(0).publish("", queue, "by the majority");
        eventually().until(() -> readiness(2) == 503);

        assertThat(confirmed).isFalse();
        assertThatThrownBy(on(2)::connect).cause().hasMessageContaining("out of touch with a majority");
        cluster.network.heal();
        eventually().until(() -> readiness(2) == 200);
        assertThat(on(0).drain(queue))
                .map(text -> text.replace(" again", ""))
                .startsWith("before")
                .contains("by the majority");
    }

    @Test
    void aChangeThatTheLogCannotHoldIsRefusedAndLaterOnesGoOn() {
        Http http = cluster.http(0);
        String vhost = http.vhost();
        byte[] halfACharacter = "{\"description\": \"\\ud800\"}".getBytes(UTF_8);

        assertThat(http.send("PUT", Http.path("vhosts", vhost), halfACharacter).status())
                .isEqualTo(400);

        http.deleteWhatItCreated();
    }

    @Test
    @SteadyLeaders
    void aDrainedNodeLeadsNothingAndTakesNoClientUntilItIsRevived() throws Exception {
        Ctl ctl = Ctl.at(cluster.node(0).httpUri());
        Client evicted = on(1);
        String queue = evicted.queue();
        evicted.channel().basicPublish("", queue, null, "not persistent".getBytes(UTF_8));
        evicted.awaitConfirms();
        eventually().untilAsserted(() -> ctl.ok("check_if_node_is_quorum_critical", "n1"));

        try {
            ctl.ok("drain", "n1");

            assertThat(ctl.json("cluster_status").findValuesAsText("leader"))
                    .hasSize(4)
                    .doesNotContain("n1");
            eventually().until(() -> !evicted.channel().isOpen());
            assertThat(readiness(1)).isEqualTo(503);
        } finally {
            revive(1);
        }
        cluster.awaitCalm(0, NODES);
        assertThat(on(1).drain(queue)).singleElement().asString().startsWith("not persistent");
    }

    @Test
    void aDrainedNodeThatWasGivenUpComesBackDrained() throws Exception {
        BrokerProcess drained = cluster.node(1);
        Http http = cluster.http(0);
        eventually().untilAsserted(() -> Ctl.at(cluster.node(0).httpUri()).ok("drain", "n1"));
        try {
            drained.signal("STOP");
            try {
                eventually()
                        .until(() ->
                                !http.get("cluster").at("/members/1/drained").asBoolean());
            } finally {
                drained.signal("CONT");
            }

            eventually()
                    .until(() -> http.get("cluster").at("/members/1/drained").asBoolean());
            eventually()
                    .untilAsserted(
                            () -> assertThatThrownBy(on(1)::connect).cause().hasMessageContaining("drained"));
        } finally {
            revive(1);
        }
    }

    @Test
    @SteadyLeaders
    void aNodeThatIsToldToStopHandsOverEvenWhatIsNotPersistentAndItsAlarmBlocksAll() throws Exception {
        String queue = on(0).queue();
        Client other = on(1);
        var notices = new CopyOnWriteArrayList<String>();
        other.channel().getConnection().addBlockedListener(notices::add, () -> notices.add("unblocked"));
        other.channel().basicPublish("", queue, null, "not persistent".getBytes(UTF_8));
        other.awaitConfirms();

        cluster.node(0).stop();
        assertThat(other.drain(queue)).singleElement().asString().startsWith("not persistent");

        cluster.node(0).set("QUARRY_DISK_FREE_LIMIT", "1000000G");
        cluster.revive(0);
        try {
            eventually().untilAsserted(() -> {
                letter("blocked").publish(other.channel(), "", queue);
                assertThat(notices).containsExactly("low on disk");
            });
            assertThat(cluster.http(2).status("GET", "health/checks/alarms")).isEqualTo(503);
        } finally {
            cluster.node(0).stop();
            cluster.node(0).set("QUARRY_DISK_FREE_LIMIT", "1M");
        }
        other.awaitConfirms();
    }

    @Test
    @SteadyLeaders
    void aBackupOfAnyNodeHoldsEveryQueueAndOpensAsASingleNode(@TempDir Path folder) throws Exception {
        List<String> queues = List.of(on(0).queue("zero"), on(1).queue("one"), on(2).queue("two"));
        Path archive = Files.createTempDirectory(folder, null).resolve("backup.zip");

        Ctl.at(cluster.node(1).httpUri()).ok("backup", archive);

        try (var single = new BrokerProcess()) {
            assertThat(BackupIT.restore(archive, single.dataFolder()).status()).isZero();
            Client restored = single.start();
            var found = new ArrayList<String>();
            for (String queue : queues) {
                restored.drain(queue).forEach(text -> found.add(text.replace(" again", "")));
            }
            assertThat(found).containsExactly("zero", "one", "two");
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    @SteadyLeaders
    void tenThousandQueuesAddNoThreads() throws Exception {
        Http http = cluster.http(0);
        String vhost = http.vhost();
        List<JsonNode> queues = IntStream.range(0, 10_000)
                .mapToObj(i -> Http.json("{name: 'q%d', durable: true}", i))
                .toList();
        long before = threadsOf(1);

        http.post("definitions/" + vhost, Map.of("queues", queues));

        assertThat(Set.copyOf(http.get("queues/" + vhost + "?columns=node").findValuesAsText("node")))
                .containsOnly("n0", "n1", "n2");
        // Pools and the compiler start and end a few threads by themselves.
        assertThat(threadsOf(1)).isLessThan(before + 10);
        http.deleteWhatItCreated();
    }

    private long threadsOf(int node) {
        return new File("/proc/" + cluster.node(node).process().pid() + "/task").list().length;
    }
}
