package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Client.eventually;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/**
 * Mixed load and churn under Netty's leak detector: for an hour with {@code -Dtrials=long}, or {@code -Dminutes=N}.
 * Whatever a node takes must be no more in the last quarter of that time than it was in the second.
 */
@BlackBox
@QuarryOnly
@JvmOnly
@EnabledOnOs(OS.LINUX)
@Timeout(value = 3, unit = TimeUnit.HOURS, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SoakIT {
    private static final int MINUTES = Integer.getInteger("minutes", Trials.size(0, 60));
    private static final Duration LENGTH = MINUTES == 0 ? Duration.ofSeconds(8) : Duration.ofMinutes(MINUTES);
    private static final int SAMPLES = MINUTES == 0 ? 8 : 40;
    private static final String LEAK_DETECTOR = "-XX:TieredStopAtLevel=1 -Dio.netty.leakDetection.level=paranoid";

    private interface Reading {
        long of(Usage usage) throws IOException;
    }

    /** The slack covers what is in use at the moment of a sample. The disk's covers a log that is not yet trimmed. */
    private record Gauge(String name, long unit, long slack, Reading reading) {}

    private static final List<Gauge> GAUGES = List.of(
            new Gauge("heap MiB", Usage.MIB, 6, Usage::heapAfterCollection),
            new Gauge("direct MiB", Usage.MIB, 8, Usage::directBytes),
            new Gauge("native MiB", Usage.MIB, 48, Usage::nativeBytes),
            new Gauge("descriptors", 1, 10, Usage::descriptors),
            new Gauge("threads", 1, 10, Usage::threads),
            new Gauge("disk MiB", Usage.MIB, 128, Usage::diskBytes));

    private final long seed = Long.getLong("seed", 1);
    private final Queue<Throwable> failures = new ConcurrentLinkedQueue<>();
    private final Map<String, Integer> rounds = new ConcurrentHashMap<>();
    private volatile boolean over;

    @Test
    void oneNodeLevelsOff() throws Exception {
        try (var broker = new BrokerProcess()) {
            prepare(broker);
            broker.start();
            soak(List.of(broker), 600);
        }
    }

    @Test
    @EnabledIfSystemProperty(named = "trials", matches = "long")
    void aClusterLevelsOff() throws Exception {
        try (var cluster = new ClusterProcesses(3)) {
            List<BrokerProcess> nodes = List.of(cluster.node(0), cluster.node(1), cluster.node(2));
            nodes.forEach(SoakIT::prepare);
            cluster.set("QUARRY_QUEUE_PLACEMENT", "balanced").start();
            soak(nodes, 1000);
        }
    }

    private static void prepare(BrokerProcess node) {
        List.of("MQTT", "STOMP", "STOMP_WS").forEach(node::port);
        node.set("JAVA_OPTS", LEAK_DETECTOR);
        node.set("QUARRY_MESSAGE_MEMORY", "1M");
    }

    private void soak(List<BrokerProcess> nodes, int maxPauseMillis) throws Exception {
        System.out.println("Soaking " + nodes.size() + " for " + LENGTH + " with -Dseed=" + seed);
        List<Thread> clients = Chores.ALL.keySet().stream()
                .map(name -> new Thread(() -> repeat(name, nodes, maxPauseMillis), name))
                .toList();
        clients.forEach(Thread::start);
        Map<List<Object>, List<Long>> series = new LinkedHashMap<>();
        try {
            eventually()
                    .atMost(Duration.ofMinutes(3))
                    .alias("a warm-up")
                    .until(() -> !failures.isEmpty()
                            || Chores.ALL.keySet().stream().allMatch(name -> rounds.getOrDefault(name, 0) >= 8));
            Instant start = Instant.now();
            for (int sample = 1; sample <= SAMPLES; sample++) {
                Instant due = start.plus(LENGTH.multipliedBy(sample).dividedBy(SAMPLES));
                Thread.sleep(Math.max(0, Duration.between(Instant.now(), due).toMillis()));
                for (int node = 0; node < nodes.size(); node++) {
                    for (Gauge gauge : GAUGES) {
                        series.computeIfAbsent(List.of(gauge, node), unused -> new ArrayList<>())
                                .add(gauge.reading.of(new Usage(nodes.get(node))) / gauge.unit);
                    }
                }
            }
        } finally {
            over = true;
        }
        for (Thread client : clients) {
            client.join();
        }
        System.out.println("Rounds: " + rounds);
        series.forEach((key, values) ->
                System.out.println(((Gauge) key.get(0)).name + " of node " + key.get(1) + ": " + values));
        series.forEach((key, values) -> assertLevel((Gauge) key.get(0), values));
        assertThat(failures).as("failed chores").isEmpty();
        assertThat(rounds).containsOnlyKeys(Chores.ALL.keySet());
        for (BrokerProcess node : nodes) {
            assertThat(node.log()).noneMatch(line -> line.contains("LEAK") || line.contains(" ERROR "));
        }
    }

    private static void assertLevel(Gauge gauge, List<Long> values) {
        long early = Collections.max(values.subList(SAMPLES / 4, SAMPLES / 2));
        long late = Collections.min(values.subList(SAMPLES - SAMPLES / 4, SAMPLES));
        assertThat(late).as("%s: %s", gauge.name, values).isLessThanOrEqualTo(early + gauge.slack);
    }

    private void repeat(String name, List<BrokerProcess> nodes, int maxPauseMillis) {
        Random random = new Random(seed + name.hashCode());
        do {
            BrokerProcess node = nodes.get(random.nextInt(nodes.size()));
            try (var client = new Client(node.amqpUri())) {
                try {
                    Chores.ALL.get(name).run(new Chores(node, random), client);
                    rounds.merge(name, 1, Integer::sum);
                } finally {
                    client.deleteWhatItNamed();
                }
            } catch (Exception | AssertionError e) {
                System.out.println(Instant.now() + " " + name + " failed: " + e);
                failures.add(e);
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(random.nextInt(maxPauseMillis)));
        } while (!over);
    }
}
