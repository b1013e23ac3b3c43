package quarry.blackbox;

import static com.rabbitmq.client.MessageProperties.MINIMAL_PERSISTENT_BASIC;
import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Declarations.deadLetteringTo;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ShutdownSignalException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowingConsumer;
import quarry.blackbox.LedgerConsumer.Habit;

/**
 * Numbered publishers and consumers on each of three nodes, which come back to their node whenever they lose it. Each
 * node leads a queue that is consumed and one that is not, and dead letters, delays and transactions cross between them.
 */
final class ClusterLoad implements AutoCloseable {
    static final int NODES = 3;

    private static final Duration PAUSE = Duration.ofMillis(20);
    private static final List<String> BUSY = List.of("busy-0", "busy-1", "busy-2");
    private static final List<String> UNREAD = List.of("unread-0", "unread-1", "unread-2");
    private static final List<String> FILED = List.of("filed-0", "filed-1", "filed-2");
    private static final String MOVED = "moved";
    private static final String DYING = "dying";
    private static final String DELAYED = "delayed";
    private static final int MAX_DELAY_MILLIS = 1000;

    private record Progress(int node, IntSupplier confirms) {}

    final Ledger ledger = new Ledger();

    private final ClusterProcesses cluster;
    private final SplittableRandom random;
    private final List<LedgerPublisher> publishers = new ArrayList<>();
    private final List<CompletableFuture<Void>> publishing = new ArrayList<>();
    private final List<CompletableFuture<Void>> consuming = new ArrayList<>();
    private final List<Client> consumers = new ArrayList<>();
    private final List<Progress> progress = new ArrayList<>();
    private volatile boolean finishing;

    ClusterLoad(ClusterProcesses cluster, SplittableRandom random) throws Exception {
        this.cluster = cluster;
        this.random = random;
        declare();
        for (int node = 0; node < NODES; node++) {
            String next = BUSY.get((node + 1) % NODES);
            publish(node, "", BUSY.get(node), List.of(BUSY.get(node)), UnaryOperator.identity());
            publish(node, "", next, List.of(next), UnaryOperator.identity());
            publish(node, "amq.fanout", "", UNREAD, UnaryOperator.identity());
            consume(node, BUSY.get(node), Habit.PROMPT);
            consume(node, BUSY.get((node + 2) % NODES), Habit.SLOW_AND_OUT_OF_ORDER);
        }
        publish(2, "", DYING, List.of(MOVED), UnaryOperator.identity());
        publish(2, DELAYED, "", List.of(MOVED), publisher -> publisher.delayingUpTo(MAX_DELAY_MILLIS));
        consume(0, MOVED, Habit.PROMPT);
        transact(1, publishers.size());
    }

    private void declare() throws Exception {
        for (int node = 0; node < NODES; node++) {
            Channel channel = cluster.client(node).channel();
            for (String queue : List.of(BUSY.get(node), UNREAD.get(node), FILED.get(node))) {
                channel.queueDeclare(queue, true, false, false, null);
            }
            channel.queueBind(UNREAD.get(node), "amq.fanout", "");
        }
        cluster.client(0)
                .channel()
                .queueDeclare(DYING, true, false, false, deadLetteringTo(MOVED, Map.of("x-message-ttl", 50)));
        Channel channel = cluster.client(1).channel();
        channel.queueDeclare(MOVED, true, false, false, null);
        channel.exchangeDeclare(DELAYED, "x-delayed-message", true, false, Map.of("x-delayed-type", "fanout"));
        channel.queueBind(MOVED, DELAYED, "");
        queues().forEach(ledger::allowManyConsumers);
    }

    private static List<String> queues() {
        return Stream.of(BUSY, UNREAD, FILED, List.of(MOVED))
                .flatMap(List::stream)
                .toList();
    }

    private void publish(
            int node, String exchange, String key, List<String> queues, UnaryOperator<LedgerPublisher> adjustment) {
        var publisher = adjustment.apply(
                new LedgerPublisher(ledger, publishers.size(), exchange, key, queues, random.split()).pausing(PAUSE));
        publishers.add(publisher);
        progress.add(new Progress(node, publisher::confirms));
        publishing.add(keepComingBack(new Client(cluster.node(node).amqpUri()), publisher::publishOn));
    }

    private void consume(int node, String queue, Habit habit) {
        var client = new Client(cluster.node(node).amqpUri());
        SplittableRandom choices = random.split();
        consumers.add(client);
        consuming.add(keepComingBack(
                client,
                channel -> new LedgerConsumer(ledger, channel, queue, habit, choices.split())
                        .start()
                        .join()));
    }

    private void transact(int node, int sender) {
        var numbers = new AtomicInteger();
        var commits = new AtomicInteger();
        progress.add(new Progress(node, commits::get));
        SplittableRandom sizes = random.split();
        ledger.expectAllOrNothing(sender);
        publishing.add(keepComingBack(new Client(cluster.node(node).amqpUri()), channel -> {
            channel.txSelect();
            while (!finishing) {
                var parcel = new Parcel(sender, numbers.getAndIncrement());
                ledger.publishing(parcel, FILED);
                byte[] body = parcel.body(Parcel.mixedSize(sizes));
                for (String queue : FILED) {
                    channel.basicPublish("", queue, MINIMAL_PERSISTENT_BASIC, body);
                }
                channel.txCommit();
                ledger.confirmed(parcel);
                commits.incrementAndGet();
                Thread.sleep(2 * PAUSE.toMillis());
            }
        }));
    }

    private CompletableFuture<Void> keepComingBack(Client client, ThrowingConsumer<Channel> work) {
        return CompletableFuture.runAsync(
                () -> {
                    while (!finishing) {
                        try (client) {
                            work.acceptThrows(client.connect().createChannel());
                        } catch (IOException | TimeoutException | ShutdownSignalException nodeIsAway) {
                            LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
                        } catch (Throwable e) {
                            ledger.report("a client failed: " + e);
                        }
                    }
                },
                task -> new Thread(task, "cluster-load").start());
    }

    /** Waits until every publisher has had another confirm. */
    void awaitProgress() {
        awaitProgressWithout(-1);
    }

    void awaitProgressWithout(int absentNode) {
        for (Progress sender : progress) {
            int before = sender.confirms.getAsInt();
            Client.eventually()
                    .atMost(Duration.ofMinutes(1))
                    .alias("a confirm for sender " + progress.indexOf(sender))
                    .until(() -> sender.node == absentNode || sender.confirms.getAsInt() > before);
        }
    }

    /** The longest that any publish has waited for its confirm since the last call. */
    long takeLongestWaitMillis() {
        return publishers.stream()
                .mapToLong(LedgerPublisher::takeLongestWaitMillis)
                .max()
                .orElseThrow();
    }

    /** Waits for the answer to every publish on an open channel, drains the queues, and names the broken promises. */
    List<String> finish() throws Exception {
        close();
        assertThat(publishing).allSatisfy(ended -> assertThat(ended).succeedsWithin(Client.PATIENCE));
        Client.eventually().until(() -> {
            consumers.forEach(Client::close);
            return consuming.stream().allMatch(CompletableFuture::isDone);
        });
        var client = new Client(cluster.node(0).amqpUri());
        try (client) {
            Thread.sleep(MAX_DELAY_MILLIS);
            for (String queue : queues()) {
                consuming.add(
                        new LedgerConsumer(ledger, client.newChannel(), queue, Habit.PROMPT, random.split()).start());
            }
            Client.eventually()
                    .atMost(Duration.ofMinutes(10))
                    .pollInterval(Duration.ofMillis(250))
                    .during(Duration.ofSeconds(1))
                    .untilAsserted(() -> assertThat(cluster.http(0).get("queues"))
                            .hasSize(queues().size() + 1)
                            .allMatch(queue -> queue.path("messages").asLong(-1) == 0));
        }
        assertThat(consuming).allSatisfy(ended -> assertThat(ended).succeedsWithin(Client.PATIENCE));
        return ledger.violations();
    }

    @Override
    public void close() {
        finishing = true;
        publishers.forEach(LedgerPublisher::finish);
    }
}
