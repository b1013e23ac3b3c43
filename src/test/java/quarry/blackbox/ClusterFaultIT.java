package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.ClusterLoad.NODES;
import static quarry.blackbox.ClusterProcesses.nameOf;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/**
 * Breaks a cluster under confirmed load, in every way once, or with {@code -Dtrials=long} for 30 minutes.
 * {@code -Dseed=N} repeats a run's choices, though not its timing, and {@code -Dminutes=N} sets its length.
 */
@BlackBox
@QuarryOnly
@EnabledOnOs(OS.LINUX)
class ClusterFaultIT {
    private static final Duration LENGTH = Duration.ofMinutes(Integer.getInteger("minutes", Trials.size(0, 30)));

    /** Long enough, at times, for the others to give a node up. */
    private static final int MAX_OUTAGE_MILLIS = 7_000;

    private static final int SPARE = NODES;

    private enum Fault {
        KILL,
        CUT_POWER_OF_ALL,
        PAUSE,
        ISOLATE,
        CUT_ONE_LINK,
        ONE_WAY,
        WIPE,
        CHANGE_MEMBERS
    }

    private final long seed = Long.getLong("seed", ThreadLocalRandom.current().nextLong());
    private final Random random = new Random(seed);

    private final ClusterProcesses cluster = new ClusterProcesses(NODES + 1);
    private final List<FaultyDisk> disks = IntStream.range(0, NODES)
            .mapToObj(node -> new FaultyDisk(cluster.node(node)))
            .toList();

    @AfterEach
    void stop() throws IOException {
        cluster.close();
        for (FaultyDisk disk : disks) {
            disk.close();
        }
    }

    @Test
    @Timeout(value = 90, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void noConfirmedMessageIsLostInventedOrRepeatedUnmarked() throws Exception {
        System.out.println("Breaking the cluster with -Dseed=" + seed);
        cluster.optimized().start(NODES);
        cluster.configure(SPARE, NODES + 1);
        try (var load = new ClusterLoad(cluster, new SplittableRandom(seed))) {
            Instant end = Instant.now().plus(LENGTH);
            var faults = new ArrayList<>(List.of(Fault.values()));
            do {
                Collections.shuffle(faults, random);
                for (Fault fault : faults) {
                    load.awaitProgress();
                    Thread.sleep(random.nextInt(2_000));
                    inflict(fault, random.nextInt(NODES));
                }
            } while (Instant.now().isBefore(end));
            load.awaitProgress();
            cluster.awaitCalm(0, NODES);

            List<String> violations = load.finish();
            System.out.println(load.ledger.confirms() + " confirms, " + load.ledger.repeats() + " deliveries repeated");
            assertThat(violations).as("broken promises with seed %d", seed).isEmpty();
            assertThat(load.ledger.repeats())
                    .as("redeliveries, which show that the faults interrupted work")
                    .isPositive();
            assertThat(cluster.errors()).isEmpty();
        }
    }

    private void inflict(Fault fault, int victim) throws Exception {
        System.out.println(Instant.now() + " " + fault + " " + nameOf(victim));
        BrokerProcess node = cluster.node(victim);
        switch (fault) {
            case KILL -> {
                node.kill();
                if (random.nextBoolean()) {
                    disks.get(victim).cutPower(random);
                }
                outage();
                restart(victim);
            }
            case CUT_POWER_OF_ALL -> {
                IntStream.range(0, NODES)
                        .forEach(each -> cluster.node(each).process().destroyForcibly());
                for (int each = 0; each < NODES; each++) {
                    cluster.node(each).process().waitFor();
                    disks.get(each).cutPower(random);
                }
                restart(0, 1, 2);
            }
            case PAUSE -> {
                node.signal("STOP");
                outage();
                node.signal("CONT");
            }
            case ISOLATE -> partition(victim, cluster.network::cut);
            case CUT_ONE_LINK -> {
                cluster.network.cut(victim, (victim + 1) % NODES);
                outage();
                cluster.network.heal();
            }
            case ONE_WAY -> partition(victim, oneWay());
            case WIPE -> {
                cluster.awaitCalm(victim, NODES);
                node.kill();
                node.wipe();
                restart(victim);
                cluster.awaitCalm(victim, NODES);
            }
            case CHANGE_MEMBERS -> changeMembers(victim);
        }
    }

    private void outage() throws InterruptedException {
        Thread.sleep(random.nextInt(MAX_OUTAGE_MILLIS));
    }

    private void restart(int... nodes) throws IOException {
        for (int node : nodes) {
            cluster.node(node).set("QUARRY_MESSAGE_MEMORY", random.nextBoolean() ? "1M" : "64M");
        }
        cluster.revive(nodes);
    }

    private BiConsumer<Integer, Integer> oneWay() {
        BiConsumer<Integer, Integer> block = random.nextBoolean() ? cluster.network::mute : cluster.network::bar;
        return random.nextBoolean() ? block : (victim, other) -> block.accept(other, victim);
    }

    private void partition(int victim, BiConsumer<Integer, Integer> block) throws InterruptedException {
        IntStream.range(0, NODES).filter(other -> other != victim).forEach(other -> block.accept(victim, other));
        outage();
        cluster.network.heal();
    }

    /** A fourth node comes and goes, and each time a member is cut off somewhere along the way. */
    private void changeMembers(int victim) throws Exception {
        BrokerProcess spare = cluster.node(SPARE);
        spare.launch();
        spare.awaitLog("Waiting to be added");
        var entry = Map.of("name", nameOf(SPARE), "address", cluster.addressOf(SPARE));
        insistDuringPartition(
                victim, http -> http.send("POST", "cluster/nodes", entry).status() == 204);
        cluster.awaitCalm(victim, NODES + 1);
        insistDuringPartition(
                random.nextInt(NODES),
                http -> Set.of(204, 404).contains(http.status("DELETE", "cluster/nodes/" + nameOf(SPARE))));
        assertThat(spare.process().onExit()).as("the removed node's exit").succeedsWithin(Duration.ofMinutes(2));
        spare.wipe();
        cluster.awaitCalm(victim, NODES);
    }

    private void insistDuringPartition(int victim, Predicate<Http> request) throws InterruptedException {
        Http operator = cluster.http(random.nextInt(NODES));
        var done = CompletableFuture.runAsync(() -> Client.eventually()
                .atMost(Duration.ofMinutes(3))
                .pollInterval(Duration.ofMillis(250))
                .ignoreException(UncheckedIOException.class)
                .until(() -> request.test(operator)));
        Thread.sleep(random.nextInt(500));
        partition(victim, random.nextBoolean() ? cluster.network::cut : oneWay());
        done.join();
    }
}
