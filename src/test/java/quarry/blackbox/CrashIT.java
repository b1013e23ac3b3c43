package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Client.eventually;

import com.rabbitmq.client.Channel;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import quarry.blackbox.LedgerConsumer.Habit;

/**
 * Kills the broker at random moments under confirmed load. {@code -Dquarry.seed=N} repeats a run's choices, though not
 * its thread timing, and {@code -Dquarry.trials=long} raises the number of kills.
 */
@BlackBox
@QuarryOnly
class CrashIT {
    private static final int KILLS = "long".equals(System.getProperty("quarry.trials")) ? 100 : 20;
    private static final int MAX_LOAD_MILLIS = 1_000;

    private static final String UNREAD = "unread";
    private static final String FAST = "fast";
    private static final String SLOW = "slow";
    private static final String UNREAD_COPY = "unread-copy";
    private static final String FAST_COPY = "fast-copy";
    private static final List<String> QUEUES = List.of(UNREAD, FAST, SLOW, UNREAD_COPY, FAST_COPY);
    private static final String FANOUT = "fanout";
    private static final List<String> FANOUT_QUEUES = List.of(UNREAD_COPY, FAST_COPY, SLOW);

    private final long seed =
            Long.getLong("quarry.seed", ThreadLocalRandom.current().nextLong());
    private final SplittableRandom random = new SplittableRandom(seed);
    private final Ledger ledger = new Ledger();
    private final List<LedgerPublisher> publishers = List.of(
            new LedgerPublisher(ledger, 0, "", UNREAD, List.of(UNREAD), random.split()),
            new LedgerPublisher(ledger, 1, "", FAST, List.of(FAST), random.split()),
            new LedgerPublisher(ledger, 2, "", SLOW, List.of(SLOW), random.split()),
            new LedgerPublisher(ledger, 3, FANOUT, "", FANOUT_QUEUES, random.split()));

    @AutoClose
    private final BrokerProcess broker = new BrokerProcess();

    @Test
    @Timeout(value = 30, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void noConfirmedMessageIsLostDamagedOrReordered() throws Exception {
        System.out.println("Killing the broker " + KILLS + " times with -Dquarry.seed=" + seed);
        Client client = broker.start();
        declare(client.channel());

        for (int kill = 0; kill < KILLS; kill++) {
            killUnderLoad(client);
            broker.set("QUARRY_MESSAGE_MEMORY", random.nextBoolean() ? "1M" : "64M");
            client = broker.start();
        }
        for (String queue : QUEUES) {
            drain(client, queue);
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
