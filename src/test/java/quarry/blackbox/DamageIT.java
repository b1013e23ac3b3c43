package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static quarry.blackbox.Client.eventually;
import static quarry.blackbox.Damage.Kind.BLOB;
import static quarry.blackbox.Damage.Kind.CURRENT;
import static quarry.blackbox.Damage.Kind.DEFINITIONS_TABLE;
import static quarry.blackbox.Damage.Kind.IDENTITY;
import static quarry.blackbox.Damage.Kind.LOG;
import static quarry.blackbox.Damage.Kind.MANIFEST;
import static quarry.blackbox.Damage.Kind.MESSAGE_TABLE;
import static quarry.blackbox.Damage.Kind.OPTIONS;
import static quarry.blackbox.Damage.Kind.SPARE_MANIFEST;
import static quarry.blackbox.Damage.Kind.SYNCED;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.MessageProperties;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import quarry.blackbox.Damage.Kind;
import quarry.blackbox.Damage.Way;

/**
 * Flips a byte in a file of the data folder, or cuts its tail. {@code -Dtrials=long} does both to every kind of file, and
 * {@code -Dseed=N} picks other places.
 */
@BlackBox
@QuarryOnly
class DamageIT {
    private static final List<String> QUEUES = List.of("first", "second");
    private static final int EACH = 900;
    private static final Set<Kind> DISPENSABLE = Set.of(OPTIONS, SYNCED, SPARE_MANIFEST);
    private static final Set<Kind> MENDABLE = Set.of(IDENTITY, CURRENT, MANIFEST);

    @AutoClose
    private static final BrokerProcess sound = new BrokerProcess();

    private final Random random = new Random(Long.getLong("seed", 1));

    /** A third of the messages are in blob files, a third in tables, and a third in the log. */
    @BeforeAll
    static void fill() throws Exception {
        // On a slow machine, the store may get round to flushing its log.
        do {
            sound.wipe();
            fillInThreeRuns();
        } while (Files.size(LOG.findIn(sound.dataFolder()).orElseThrow()) < 500_000);
    }

    private static void fillInThreeRuns() throws Exception {
        Client client = sound.start();
        publish(client, 0, EACH / 3);
        String purged = client.queue("purged");
        client = sound.restart();
        client.channel().queueDelete(purged);
        eventually()
                .ignoreExceptions()
                .until(() -> BLOB.findIn(sound.dataFolder()).isPresent());
        publish(sound.restart(), EACH / 3, 2 * EACH / 3);
        publish(sound.restart(), 2 * EACH / 3, EACH);
        sound.stop();
    }

    private static void publish(Client client, int from, int to) throws Exception {
        for (String queue : QUEUES) {
            client.channel().queueDeclare(queue, true, false, false, null);
            client.channel().queueBind(queue, "amq.fanout", "");
        }
        for (int number = from; number < to; number++) {
            client.channel()
                    .basicPublish(
                            "amq.fanout", "", MessageProperties.PERSISTENT_BASIC, new Parcel(0, number).body(1000));
            if (number % 10 == 9) {
                client.awaitConfirms();
            }
        }
    }

    static Stream<Damage> ofOneNode() {
        return Trials.ARE_LONG
                ? Damage.ofEveryWay(EnumSet.range(IDENTITY, SPARE_MANIFEST).stream())
                : Stream.of(
                        new Damage(MANIFEST, Way.CUT_TAIL),
                        new Damage(LOG, Way.CUT_TAIL),
                        new Damage(MESSAGE_TABLE, Way.FLIPPED_BYTE),
                        new Damage(DEFINITIONS_TABLE, Way.CUT_TAIL));
    }

    @ParameterizedTest
    @MethodSource("ofOneNode")
    void oneNodeNamesTheFileAndASalvageTellsWhatIsLost(Damage damage) throws Exception {
        try (var damaged = new BrokerProcess();
                var salvaged = new BrokerProcess()) {
            run("cp", "-a", sound.dataFolder() + "/.", damaged.dataFolder().toString());
            String file = damage.inflict(damaged.dataFolder(), random);
            if (DISPENSABLE.contains(damage.kind())) {
                Client client = damaged.start();
                QUEUES.forEach(queue -> assertThatNoException()
                        .isThrownBy(() -> assertThat(read(client, queue)).hasSize(EACH)));
                return;
            }
            damaged.launch();
            eventually().ignoreExceptions().until(() -> {
                if (damaged.process().isAlive()) {
                    readWhileItRuns(damaged);
                }
                return !damaged.process().isAlive();
            });
            assertThat(damaged.lastWords()).contains(file, "quarry salvage " + damaged.dataFolder());

            String report = run(
                    System.getProperty("quarry.command", "bin/quarry"),
                    "salvage",
                    damaged.dataFolder().toString(),
                    "--data-dir",
                    salvaged.dataFolder().toString());
            System.out.println(damage + ": " + damaged.lastWords() + "\n" + report);

            assertThat(report).endsWith(MENDABLE.contains(damage.kind()) ? "status 0" : "status 4");
            assertIsTrue(report, damage, salvaged);
        }
    }

    private static void assertIsTrue(String report, Damage damage, BrokerProcess salvaged) throws Exception {
        Client client = salvaged.start();
        long saved = salvaged.http().get("queues").findValues("messages").stream()
                .mapToLong(JsonNode::asLong)
                .sum();
        assertThat(report).contains("saved " + saved + " messages");
        assertThat(saved).as("saved messages").isGreaterThanOrEqualTo(EACH * QUEUES.size() * 2 / 3);
        if (damage.kind() == DEFINITIONS_TABLE) {
            assertThat(saved).isEqualTo((long) EACH * QUEUES.size());
            return;
        }
        for (String queue : QUEUES) {
            int lost = EACH - read(client, queue).size();
            if (damage.kind() == LOG) {
                assertThat(report).containsPattern("changes that were synced are lost|the writes there are lost");
            } else if (lost > 0) {
                assertThat(report)
                        .contains(
                                "queue '%s' in vhost '/' has lost %d of its %d messages".formatted(queue, lost, EACH));
            } else {
                assertThat(report).doesNotContain("'" + queue + "' in vhost '/' has lost");
            }
        }
        client.publish("amq.fanout", "", "it takes messages again");
    }

    private static void readWhileItRuns(BrokerProcess broker) throws Exception {
        try (var client = new Client(broker.amqpUri())) {
            for (String queue : QUEUES) {
                Inbox inbox = Inbox.consume(client.channel(), queue);
                eventually()
                        .until(() -> inbox.size() == EACH || !inbox.getChannel().isOpen());
            }
        }
    }

    /** Checks every message and their order, and leaves them in the queue. */
    private static List<Integer> read(Client client, String queue) throws Exception {
        int depth = client.depth(queue);
        Inbox inbox = Inbox.consume(client.newChannel(), queue);
        var numbers = new ArrayList<Integer>();
        while (numbers.size() < depth) {
            numbers.add(Parcel.read(inbox.take().getBody()).orElseThrow().number());
        }
        inbox.getChannel().close();
        assertThat(numbers).isSorted().doesNotHaveDuplicates();
        return numbers;
    }

    private static String run(String... command) throws IOException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        return new String(process.getInputStream().readAllBytes(), UTF_8) + "status "
                + process.onExit().join().exitValue();
    }

    /** The damaged node leads the queues, so it is its own copy that is read. */
    @Test
    @Timeout(value = 20, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aClusterRepairsItsNode() throws Exception {
        List<Damage> damages = Trials.ARE_LONG
                ? Damage.ofEveryWay(Stream.of(Kind.values())
                                .filter(kind -> !Set.of(LOG, BLOB, SYNCED).contains(kind)))
                        .toList()
                : List.of(new Damage(Kind.STATE_TABLE, Way.FLIPPED_BYTE));
        try (var cluster = new ClusterProcesses(3).start()) {
            publish(cluster.client(0), 0, EACH);
            int victim = cluster.leaderOf(QUEUES.get(0), 0);
            int witness = (victim + 1) % 3;
            BrokerProcess node = cluster.node(victim);
            for (Damage damage : damages) {
                // A node that was rebuilt from a snapshot has no log yet.
                cluster.client(witness).queue("for the log");
                node.stop();
                System.out.println(Instant.now() + " " + damage + " " + damage.inflict(node.dataFolder(), random));
                node.launch();
                eventually()
                        .atMost(Duration.ofMinutes(2))
                        .pollInterval(Duration.ofMillis(200))
                        .ignoreExceptions()
                        .untilAsserted(() -> {
                            if (!node.process().isAlive()) {
                                node.launch();
                            }
                            assertThat(cluster.leaderOf(QUEUES.get(0), witness)).isEqualTo(victim);
                            try (var client = new Client(node.amqpUri())) {
                                readWhileItRuns(node);
                                assertThat(read(client, QUEUES.get(0))).hasSize(EACH);
                            }
                        });
                cluster.awaitCalm(witness, 3);
            }
            assertThat(node.log()).anyMatch(line -> line.contains("once this node has been rebuilt"));
        }
    }
}
