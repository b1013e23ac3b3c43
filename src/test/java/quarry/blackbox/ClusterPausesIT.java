package quarry.blackbox;

import static com.rabbitmq.client.MessageProperties.MINIMAL_PERSISTENT_BASIC;
import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.ClusterLoad.NODES;

import com.rabbitmq.client.Delivery;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Takes nodes away under load, checks that nothing is lost, and prints how long publishers had to wait. */
@BlackBox
@QuarryOnly
@EnabledIfSystemProperty(named = "trials", matches = "long")
class ClusterPausesIT {
    private static final int ROUNDS = 2;
    private static final long SETTLING_MILLIS = 5_000;
    private static final int MIB = 1024 * 1024;
    private static final int BACKLOG_MIB = 5 * 1024;

    @AutoClose
    private final ClusterProcesses cluster = new ClusterProcesses(NODES);

    @Test
    @Timeout(value = 15, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aRollingRestartLosesNothing() throws Exception {
        takeEachAway("stopped", BrokerProcess::stop);
    }

    @Test
    @Timeout(value = 15, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void killingEachLeaderInTurnLosesNothing() throws Exception {
        takeEachAway("killed", BrokerProcess::kill);
    }

    private void takeEachAway(String how, Consumer<BrokerProcess> ending) throws Exception {
        try (var load = new ClusterLoad(cluster.optimized().start(), new SplittableRandom(1))) {
            for (int turn = 0; turn < ROUNDS * NODES; turn++) {
                int node = turn % NODES;
                load.awaitProgress();
                Thread.sleep(SETTLING_MILLIS);
                load.takeLongestWaitMillis();
                ending.accept(cluster.node(node));
                load.awaitProgressWithout(node);
                long away = load.takeLongestWaitMillis();
                cluster.revive(node);
                cluster.awaitCalm(node, NODES);
                load.awaitProgress();
                System.out.printf(
                        "Longest wait for a confirm: %d ms when n%d was %s, %d ms when it came back%n",
                        away, node, how, load.takeLongestWaitMillis());
            }
            assertThat(load.finish()).isEmpty();
            assertThat(cluster.errors()).isEmpty();
        }
    }

    /** The heap is a twentieth of the backlog, and at the end the node that caught up is the one that delivers it. */
    @Test
    @JvmOnly
    @Timeout(value = 30, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aNodeThatIsGigabytesBehindCatchesUpUnderLoad() throws Exception {
        try (var load = new ClusterLoad(cluster.set("JAVA_OPTS", "-Xmx256m").start(), new SplittableRandom(1))) {
            String queue = cluster.client(2).queue();
            cluster.node(2).kill();
            fill(cluster.client(0), queue);
            assertThat(cluster.http(0).get("cluster").findValues("log_bytes"))
                    .allMatch(bytes -> bytes.asLong() < 512L * MIB);

            load.takeLongestWaitMillis();
            Instant start = Instant.now();
            cluster.revive(2);
            cluster.awaitCalm(2, NODES);
            System.out.printf(
                    "Caught up with %d MiB in %d s; longest wait for a confirm: %d ms%n",
                    BACKLOG_MIB, Duration.between(start, Instant.now()).toSeconds(), load.takeLongestWaitMillis());

            assertThat(cluster.leaderOf(queue, 2)).isEqualTo(2);
            checkAndDelete(cluster.client(2), queue);
            assertThat(load.finish()).isEmpty();
            assertThat(cluster.errors()).isEmpty();
        }
    }

    private static byte[] bodyOf(int number) {
        byte[] body = new byte[MIB / 4];
        new SplittableRandom(number).nextBytes(body);
        return body;
    }

    private static void fill(Client client, String queue) throws Exception {
        for (int number = 0; number < 4 * BACKLOG_MIB; number++) {
            client.channel().basicPublish("", queue, MINIMAL_PERSISTENT_BASIC, bodyOf(number));
            if (number % 32 == 31) {
                client.awaitConfirms();
            }
        }
    }

    /** A publish that was sent to a second leader may be there twice. */
    private static void checkAndDelete(Client client, String queue) throws Exception {
        client.channel().basicQos(32);
        Inbox inbox = Inbox.consume(client.channel(), queue);
        for (int number = 0; number < 4 * BACKLOG_MIB; ) {
            Delivery delivery = inbox.take();
            boolean isNext = Arrays.equals(delivery.getBody(), bodyOf(number));
            assertThat(isNext || delivery.getEnvelope().isRedeliver())
                    .as("message %d", number)
                    .isTrue();
            number += isNext ? 1 : 0;
            inbox.ack(delivery);
        }
        client.channel().queueDelete(queue);
    }
}
