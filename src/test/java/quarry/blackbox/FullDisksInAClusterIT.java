package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static quarry.blackbox.Client.eventually;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.MessageProperties;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Something else takes the last byte of the disks, and no node is restarted. */
@BlackBox
@QuarryOnly
@EnabledOnOs(OS.LINUX)
@Timeout(value = 10, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FullDisksInAClusterIT {
    private static final int SIZE = 500_000;
    private static final long ROOMY = 2000 * Usage.MIB;
    private static final Duration RECOVERY = Duration.ofMinutes(2);

    private final ClusterProcesses cluster = new ClusterProcesses(3).set("QUARRY_DISK_FREE_LIMIT", "1");
    private final List<FaultyDisk> disks =
            IntStream.range(0, 3).mapToObj(cluster::node).map(FaultyDisk::new).toList();
    private int published;

    @AfterEach
    void stop() throws IOException {
        cluster.close();
        for (FaultyDisk disk : disks) {
            disk.close();
        }
    }

    @Test
    void aMajorityWithRoomConfirmsAndTheOthersComeBackByThemselves() throws Exception {
        cluster.start();
        Client client = cluster.client(0);
        String queue = client.queue();
        publish(client, queue, 4).waitForConfirmsOrDie(RECOVERY.toMillis());
        int first = cluster.leaderOf(queue, 0);
        int second = (first + 1) % 3;
        client = cluster.client((first + 2) % 3);

        fill(first);
        publish(client, queue, 4).waitForConfirmsOrDie(RECOVERY.toMillis());
        cluster.node(first).awaitLog("waits for room");

        fill(second);
        Channel waiting = publish(client, queue, 4);
        cluster.node(second).awaitLog("waits for room");
        assertThatThrownBy(() -> waiting.waitForConfirms(500)).isInstanceOf(TimeoutException.class);

        disks.get(first).limitTo(ROOMY);
        waiting.waitForConfirmsOrDie(RECOVERY.toMillis());
        disks.get(second).limitTo(ROOMY);
        cluster.awaitCalm(0, 3);
        assertAllArrive(client, queue);
    }

    /** Ratis replaces its vote with an empty file then. */
    @Test
    void anElectionWithoutAFreeByteCostsNoNodeItsData() throws Exception {
        cluster.start();
        Client client = cluster.client(0);
        String queue = client.queue();
        publish(client, queue, 4).waitForConfirmsOrDie(RECOVERY.toMillis());

        disks.get(0).limitTo(1);
        disks.get(1).limitTo(1);
        cluster.node(2).kill();
        eventually()
                .atMost(RECOVERY)
                .ignoreException(UncheckedIOException.class)
                .until(() -> hasEmptyVote(0) || hasEmptyVote(1));
        cluster.node(1).kill();

        for (FaultyDisk disk : disks) {
            disk.limitTo(ROOMY);
        }
        cluster.revive(1, 2);
        assertAllArrive(cluster.node(0).awaitLogin(), queue);
        for (int node = 0; node < 3; node++) {
            assertThat(cluster.node(node).dataFolder()).isDirectoryNotContaining("glob:**/set-aside-*");
        }
    }

    @Test
    @EnabledIfSystemProperty(named = "trials", matches = "long")
    void aBacklogIsDrainedWhenNoNodeHasAFreeByte() throws Exception {
        cluster.start();
        Client client = cluster.client(0);
        String queue = client.queue();
        publish(client, queue, 600).waitForConfirmsOrDie(RECOVERY.toMillis());
        for (int node = 0; node < 3; node++) {
            var reserve = cluster.node(node).dataFolder().resolve("reserve").toFile();
            eventually().atMost(RECOVERY).until(() -> reserve.length() == 96 * Usage.MIB);
        }
        for (int node = 0; node < 3; node++) {
            fill(node);
        }
        publish(client, queue, 4).waitForConfirmsOrDie(RECOVERY.toMillis());
        assertAllArrive(client, queue);

        // More than the reserve made room for, so this needs the space of what was drained.
        published = 0;
        String next = client.queue();
        publish(client, next, 300).waitForConfirmsOrDie(RECOVERY.toMillis());
        assertAllArrive(client, next);
    }

    private boolean hasEmptyVote(int node) throws IOException {
        try (Stream<Path> files = Files.walk(cluster.node(node).dataFolder().resolve("raft"))) {
            return files.anyMatch(
                    file -> file.endsWith("raft-meta") && file.toFile().length() == 0);
        }
    }

    /** The little that is left keeps the alarm from stopping the publisher first. */
    private void fill(int node) throws IOException {
        disks.get(node).limitTo(new Usage(cluster.node(node)).diskBytes() + SIZE / 2);
    }

    private Channel publish(Client client, String queue, int count) throws Exception {
        Channel channel = client.newChannel();
        channel.confirmSelect();
        for (int i = 0; i < count; i++) {
            channel.basicPublish("", queue, MessageProperties.PERSISTENT_BASIC, new Parcel(0, published++).body(SIZE));
        }
        return channel;
    }

    /** A change of leader may repeat some. */
    private void assertAllArrive(Client client, String queue) throws Exception {
        Channel channel = client.newChannel();
        channel.basicQos(10);
        Inbox inbox = Inbox.consume(channel, queue);
        Set<Parcel> arrived = new LinkedHashSet<>();
        while (arrived.size() < published) {
            eventually().atMost(RECOVERY).pollInterval(Duration.ofMillis(1)).until(() -> inbox.size() > 0);
            Delivery delivery = inbox.take();
            arrived.add(Parcel.read(delivery.getBody()).orElseThrow());
            inbox.ack(delivery);
        }
        assertThat(arrived)
                .containsExactlyElementsOf(IntStream.range(0, published)
                        .mapToObj(number -> new Parcel(0, number))
                        .toList());
        for (int node = 0; node < 3; node++) {
            assertThat(cluster.node(node).process().isAlive()).isTrue();
        }
    }
}
