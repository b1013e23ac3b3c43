package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Client.eventually;
import static quarry.blackbox.Declarations.deadLetteringTo;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ShutdownSignalException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.OS;
import quarry.blackbox.LedgerConsumer.Habit;

/**
 * Kills the broker, or on Linux cuts its power, at random moments under confirmed load, with dead letters, delays, retried publishes and transactions
 * under way. {@code -Dseed=N} repeats a run's choices, though not
 * its thread timing, and {@code -Dtrials=long} raises the number of kills.
 */
@BlackBox
@QuarryOnly
class CrashIT {
    private static final int KILLS = Trials.size(20, 100);
    private static final int MAX_LOAD_MILLIS = 1_000;

    private static final String UNREAD = "unread";
    private static final String FAST = "fast";
    private static final String SLOW = "slow";
    private static final String UNREAD_COPY = "unread-copy";
    private static final String FAST_COPY = "fast-copy";
    /** Receives the dead letters and the delayed messages. */
    private static final String MOVED = "moved";

    private static final List<String> QUEUES = List.of(UNREAD, FAST, SLOW, UNREAD_COPY, FAST_COPY, MOVED);
    private static final String FANOUT = "fanout";
    private static final List<String> FANOUT_QUEUES = List.of(UNREAD_COPY, FAST_COPY, SLOW);

    private static final String DYING = "dying";
    private static final String REJECTED = "rejected";
    private static final String DELAYED = "delayed";
    private static final String RETRIED = "retried";
    private static final String UNREAD_UNIQUE = "unread-unique";
    private static final String FAST_UNIQUE = "fast-unique";
    private static final List<String> UNIQUE_QUEUES = List.of(UNREAD_UNIQUE, FAST_UNIQUE);

    private final long seed = Long.getLong("seed", ThreadLocalRandom.current().nextLong());
    private final SplittableRandom random = new SplittableRandom(seed);
    private final Ledger ledger = new Ledger();
    private final List<LedgerPublisher> publishers = List.of(
            new LedgerPublisher(ledger, 0, "", UNREAD, List.of(UNREAD), random.split()),
            new LedgerPublisher(ledger, 1, "", FAST, List.of(FAST), random.split()),
            new LedgerPublisher(ledger, 2, "", SLOW, List.of(SLOW), random.split()),
            new LedgerPublisher(ledger, 3, FANOUT, "", FANOUT_QUEUES, random.split()),
            new LedgerPublisher(ledger, 4, "", DYING, List.of(MOVED), random.split()),
            new LedgerPublisher(ledger, 5, "", REJECTED, List.of(MOVED), random.split()),
            new LedgerPublisher(ledger, 6, DELAYED, "", List.of(MOVED), random.split()).delayingUpTo(MAX_LOAD_MILLIS),
            new LedgerPublisher(ledger, 7, RETRIED, "", UNIQUE_QUEUES, random.split()).retrying());
    private final List<Relay> relays = new ArrayList<>();

    private final BrokerProcess broker = new BrokerProcess();
    private final FaultyDisk disk = OS.LINUX.isCurrentOs() ? new FaultyDisk(broker) : null;

    @AfterEach
    void stop() throws IOException {
        try (disk) {
            broker.close();
        }
    }

    @Test
    @Timeout(value = 30, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void noConfirmedMessageIsLostDamagedOrReordered() throws Exception {
        System.out.println("Killing the broker " + KILLS + " times with -Dseed=" + seed);
        Client client = broker.start();
        declare(client.channel());
        ledger.allowAnyOrder(MOVED);
        relays.addAll(List.of(new Relay(client), new Relay(client)));

        for (int kill = 0; kill < KILLS; kill++) {
            killUnderLoad(client);
            if (disk != null && random.nextInt(4) > 0) {
                disk.cutPower(random);
            }
            broker.set("QUARRY_MESSAGE_MEMORY", random.nextBoolean() ? "1M" : "64M");
            client = broker.start();
        }
        finishMoves(client);
        for (String queue : QUEUES) {
            drain(client, queue);
        }
        for (String queue : UNIQUE_QUEUES) {
            drain(client, queue);
        }
        for (Relay relay : relays) {
            assertThat(relay.verify(client)).as("transactions").isPositive();
        }

        System.out.println(ledger.confirms() + " messages confirmed, " + ledger.repeats() + " deliveries repeated");
        assertThat(ledger.violations()).as("broken promises with seed %d", seed).isEmpty();
        assertThat(ledger.repeats())
                .as("redeliveries, which show that the kills interrupted work")
                .isPositive();
    }

    private static void declare(Channel channel) throws IOException {
        channel.exchangeDeclare(FANOUT, "fanout", true);
        for (String queue : QUEUES) {
            channel.queueDeclare(queue, true, false, false, null);
        }
        for (String queue : FANOUT_QUEUES) {
            channel.queueBind(queue, FANOUT, "");
        }

        // Under load its messages die of its length, and the last ones before a kill of their age.
        channel.queueDeclare(
                DYING, true, false, false, deadLetteringTo(MOVED, Map.of("x-max-length", 100, "x-message-ttl", 50)));
        channel.queueDeclare(REJECTED, true, false, false, deadLetteringTo(MOVED, Map.of()));
        channel.exchangeDeclare(DELAYED, "x-delayed-message", true, false, Map.of("x-delayed-type", "fanout"));
        channel.queueBind(MOVED, DELAYED, "");
        channel.exchangeDeclare(RETRIED, "fanout", true);
        for (String queue : UNIQUE_QUEUES) {
            channel.queueDeclare(queue, true, false, false, Map.of("x-message-deduplication", true));
            channel.queueBind(queue, RETRIED, "");
        }
    }

    private void killUnderLoad(Client client) throws Exception {
        var channels = new ArrayList<Channel>();
        Callable<Channel> connect = () -> {
            Channel channel = client.connect().createChannel();
            channels.add(channel);
            return channel;
        };
        var load = new ArrayList<CompletableFuture<Void>>();
        load.add(consumer(connect.call(), FAST, Habit.PROMPT).start());
        load.add(consumer(connect.call(), FAST_COPY, Habit.PROMPT).start());
        load.add(consumer(connect.call(), SLOW, Habit.SLOW_AND_OUT_OF_ORDER).start());
        load.add(consumer(connect.call(), MOVED, Habit.PROMPT).start());
        load.add(consumer(connect.call(), FAST_UNIQUE, Habit.PROMPT).start());
        rejectEverything(connect.call());
        for (Relay relay : relays) {
            load.add(relay.start(connect.call()));
        }
        for (LedgerPublisher publisher : publishers) {
            load.add(publisher.start(connect.call()));
        }

        Thread.sleep(random.nextInt(MAX_LOAD_MILLIS));
        assertThat(channels)
                .as("why channels closed before the kill")
                .extracting(Channel::getCloseReason)
                .containsOnlyNulls();
        broker.kill();

        assertThat(load).allSatisfy(ended -> assertThat(ended).succeedsWithin(Client.PATIENCE));
    }

    private static void rejectEverything(Channel channel) throws IOException {
        channel.basicQos(200);
        channel.basicConsume(
                REJECTED,
                false,
                (tag, delivery) -> {
                    try {
                        channel.basicReject(delivery.getEnvelope().getDeliveryTag(), false);
                    } catch (IOException | ShutdownSignalException disconnected) {
                        // The broker was killed, and delivers the message again.
                    }
                },
                tag -> {});
    }

    /** Waits at each stage of a move in turn, so that no message slips past. */
    private void finishMoves(Client client) throws Exception {
        rejectEverything(client.newChannel());
        client.awaitDepth(DYING, 0);
        client.awaitDepth(REJECTED, 0);
        var metrics = new Metrics(broker);
        metrics.await("rabbitmq_queue_messages_unacked", 0);
        metrics.await("quarry_messages_postponed", 0);
        metrics.await("quarry_messages_leaving", 0);
    }

    private void drain(Client client, String queue) throws Exception {
        int depth = client.depth(queue);
        LedgerConsumer consumer = consumer(client.newChannel(), queue, Habit.PROMPT);
        CompletableFuture<Void> ended = consumer.start();
        // Patience is for a stall, not for the whole backlog, whose size depends on the machine.
        while (consumer.handled() < depth) {
            int before = consumer.handled();
            eventually()
                    .alias("the next of " + depth + " messages in " + queue)
                    .until(() -> consumer.handled() > before || before >= depth);
        }
        consumer.getChannel().close();

        assertThat(ended).succeedsWithin(Client.PATIENCE);
        assertThat(consumer.handled())
                .as("deliveries from %s, against its count", queue)
                .isEqualTo(depth);
        assertThat(client.depth(queue)).as("messages left in %s", queue).isZero();
    }

    private LedgerConsumer consumer(Channel channel, String queue, Habit habit) {
        return new LedgerConsumer(ledger, channel, queue, habit, random.split());
    }
}
