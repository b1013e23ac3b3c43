package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static quarry.blackbox.Client.eventually;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.MessageProperties;
import com.rabbitmq.client.Method;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/**
 * Memory and disk follow what is live, and come back when it goes. Each test makes its load in two halves, and prints
 * how long they took. The sizes in the names are for {@code -Dtrials=long}.
 */
@BlackBox
@QuarryOnly
@JvmOnly
@EnabledOnOs(OS.LINUX)
@Timeout(value = 30, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ScaleIT {
    private static final long SLACK_BYTES = 12 * Usage.MIB;
    private static final int DECLARERS = 32;

    @AutoClose
    private final BrokerProcess broker = new BrokerProcess();

    private final Usage usage = new Usage(broker);
    private Client client;
    private long idleHeapBytes;

    @BeforeEach
    void start() throws Exception {
        // A collection would otherwise leave up to a twentieth of the heap as garbage.
        broker.set("JAVA_OPTS", "-Xmx6g -XX:MarkSweepDeadRatio=0");
        client = broker.start();
        idleHeapBytes = usage.heapAfterCollection();
    }

    private static void timed(String what, ThrowingRunnable work) {
        Instant start = Instant.now();
        assertThatNoException().isThrownBy(work::run);
        System.out.println(what + ": " + Duration.between(start, Instant.now()).toMillis() + " ms");
    }

    private void assertHeapGrewBy(String what, long count, long maxBytesEach) {
        long bytes = eventually()
                .alias("heap for " + what)
                .pollInterval(Duration.ofSeconds(1))
                .until(
                        () -> usage.heapAfterCollection() - idleHeapBytes,
                        grown -> grown < count * maxBytesEach + SLACK_BYTES);
        System.out.printf("%s: %d MiB of heap, %d bytes each%n", what, bytes / Usage.MIB, bytes / count);
    }

    private void awaitDiskBelow(long bytes) {
        eventually()
                .atMost(Duration.ofMinutes(10))
                .pollInterval(Duration.ofMillis(200))
                .untilAsserted(() -> assertThat(usage.diskBytes()).isLessThan(bytes));
    }

    /** Over several connections, so that the requests share their syncs. */
    private void request(String what, int count, IntFunction<Method> numbered) {
        for (int from : new int[] {0, count / 2}) {
            timed(what + " from " + from, () -> {
                var done = new AtomicInteger();
                var next = new AtomicInteger(from);
                try (var crowd = new Crowd()) {
                    crowd.add(DECLARERS, client::wire, wire -> {
                                for (int i = next.getAndIncrement(); i < from + count / 2; i = next.getAndIncrement()) {
                                    wire.send(Frames.methods(numbered.apply(i)));
                                    assertThat(wire.expect(Method.class).protocolMethodName())
                                            .endsWith("-ok");
                                    done.incrementAndGet();
                                }
                            })
                            .await();
                }
                assertThat(done).hasValue(count / 2);
            });
        }
    }

    @Test
    void aHundredThousandQueuesWithAMillionBindings() throws Exception {
        int queues = Trials.size(4_000, 100_000);
        request(
                "queues",
                queues,
                i -> new AMQP.Queue.Declare.Builder().queue("q" + i).durable().build());
        assertHeapGrewBy("queues", queues, 4500);
        request(
                "bindings",
                10 * queues,
                i -> new AMQP.Queue.Bind.Builder()
                        .queue("q" + i % queues)
                        .exchange("amq.topic")
                        .routingKey(i < queues ? "all" : "a.*." + i)
                        .build());
        assertHeapGrewBy("queues with ten bindings", queues, 4500 + 10 * 800);

        timed("a message to every queue", () -> client.publish("amq.topic", "all", "everywhere"));
        timed("a page of queues", () -> broker.http().get("queues?page=1&page_size=100"));
        timed("a new vhost", () -> broker.http().vhost());
        timed("a restart after kill -9", () -> client = broker.killAndRestart());
        client.publish("amq.topic", "a.b." + (10 * queues - 1), "last");
        assertThat(client.drain("q" + (queues - 1))).containsExactly("everywhere", "last");

        request(
                "deletions",
                queues,
                i -> new AMQP.Queue.Delete.Builder().queue("q" + i).build());
        assertHeapGrewBy("deleted queues", queues, 300);
    }

    @Test
    void fifteenThousandConnections() throws Exception {
        int count = Trials.size(1_000, 15_000);
        String exchange = client.exchange("fanout");
        long idleDescriptors = usage.descriptors();
        var wires = new ArrayList<Wire>();
        for (int until : new int[] {count / 2, count}) {
            timed("connections up to " + until, () -> {
                while (wires.size() < until) {
                    Wire wire = client.wire();
                    wire.send(Frames.methods(
                            new AMQP.Queue.Declare.Builder()
                                    .exclusive()
                                    .nowait()
                                    .build(),
                            new AMQP.Queue.Bind.Builder()
                                    .exchange(exchange)
                                    .nowait()
                                    .build(),
                            new AMQP.Basic.Consume.Builder().noAck().build()));
                    wire.expect(AMQP.Basic.ConsumeOk.class);
                    wires.add(wire);
                }
            });
        }
        timed("a message to each", () -> {
            client.publish(exchange, "", "hello");
            for (Wire wire : wires) {
                wire.expect(AMQP.Basic.Deliver.class);
            }
        });
        assertHeapGrewBy("connections with a queue and a consumer", count, 14_000);

        wires.forEach(Wire::close);
        new Metrics(broker).await("rabbitmq_queues", 0);
        eventually().until(() -> usage.descriptors() < idleDescriptors + 20);
        assertHeapGrewBy("closed connections", count, 300);
    }

    @Test
    void twentyGigabytesOfBacklog() throws Exception {
        int count = Trials.size(200_000, 20_000_000);
        timed("the fill", () -> perf("fill", count));
        assertHeapGrewBy("a backlog", 1, 0);
        System.out.println(usage.diskBytes() / Usage.MIB + " MiB on disk, " + usage.peakResidentBytes() / Usage.MIB
                + " resident at most");
        assertThat(usage.diskBytes()).isLessThan(1200L * count + 700 * Usage.MIB);

        timed("a restart after kill -9", () -> client = broker.killAndRestart());
        timed("the drain", () -> perf("drain", count));
        System.out.println(usage.peakResidentBytes() / Usage.MIB + " MiB resident at most");
        assertThat(usage.peakResidentBytes()).isLessThan(400 * Usage.MIB);
        timed("giving the disk back", () -> awaitDiskBelow(50 * Usage.MIB));
    }

    private void perf(String scenario, int count) throws Exception {
        Process perf = new ProcessBuilder(
                        "bin/quarry",
                        "perf",
                        scenario,
                        "--count",
                        Integer.toString(count),
                        "--uri",
                        broker.amqpUri().toString())
                .redirectErrorStream(true)
                .start();
        String output = new String(perf.getInputStream().readAllBytes(), UTF_8);
        assertThat(perf.waitFor()).as(output).isZero();
    }

    /** Each wave is stored before it is consumed, and none of it may stay behind for the sake of the old message. */
    @Test
    void oneOldUnacknowledgedMessageInABusyQueue() throws Exception {
        int waves = Trials.size(4, 200);
        int each = 20_000;
        String queue = client.queue("old");
        assertThat(client.wire().get(queue)).asString(UTF_8).isEqualTo("old");
        Random random = new Random(1);
        byte[] body = new byte[1000];
        for (int half = 0; half < 2; half++) {
            timed("half of " + waves * each + " messages", () -> {
                for (int wave = 0; wave < waves / 2; wave++) {
                    for (int i = 0; i < each; i++) {
                        random.nextBytes(body);
                        client.channel().basicPublish("", queue, MessageProperties.PERSISTENT_BASIC, body);
                    }
                    client.awaitConfirms();
                    Inbox inbox = Inbox.consume(client.newChannel(), queue);
                    eventually().until(() -> inbox.size() == each);
                    inbox.getChannel().basicAck(0, true);
                    inbox.getChannel().close();
                }
            });
        }

        assertHeapGrewBy("one old message", 1, 0);
        awaitDiskBelow(10 * Usage.MIB);
        assertThat(broker.killAndRestart().drain(queue)).containsExactly("old again");
    }
}
