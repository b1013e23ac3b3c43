package quarry.blackbox;

import static com.rabbitmq.client.MessageProperties.MINIMAL_PERSISTENT_BASIC;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ConfirmListener;
import com.rabbitmq.client.ShutdownSignalException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** Publishes numbered parcels under confirms as fast as it may, and carries its numbering over from run to run. */
final class LedgerPublisher {
    private static final int WINDOW = 100;

    private final Ledger ledger;
    private final int sender;
    private final String exchange;
    private final String routingKey;
    private final List<String> queues;
    private final RandomGenerator random;
    private final NavigableSet<Integer> neverConfirmed = new ConcurrentSkipListSet<>();
    private int maxDelayMillis;
    private boolean retrying;
    private int nextNumber;

    LedgerPublisher(
            Ledger ledger,
            int sender,
            String exchange,
            String routingKey,
            List<String> queues,
            RandomGenerator random) {
        this.ledger = ledger;
        this.sender = sender;
        this.exchange = exchange;
        this.routingKey = routingKey;
        this.queues = queues;
        this.random = random;
    }

    LedgerPublisher delayingUpTo(int millis) {
        maxDelayMillis = millis;
        return this;
    }

    /** Gives each parcel an id, and starts each run with those that no earlier run had a confirm for. */
    LedgerPublisher retrying() {
        retrying = true;
        return this;
    }

    private AMQP.BasicProperties propertiesOf(Parcel parcel) {
        return MINIMAL_PERSISTENT_BASIC
                .builder()
                .messageId(retrying ? parcel.toString() : null)
                .headers(maxDelayMillis > 0 ? Map.of("x-delay", 1 + random.nextInt(maxDelayMillis)) : null)
                .build();
    }

    /** Returns after the first confirm. The future completes when the channel is lost, and fails after a nack. */
    CompletableFuture<Void> start(Channel channel) throws IOException {
        var run = new Run(channel);
        channel.confirmSelect();
        channel.addConfirmListener(run);
        channel.addShutdownListener(cause -> run.window.release());
        var ended = CompletableFuture.runAsync(
                run::publishUntilDisconnected, task -> new Thread(task, "publisher-" + sender).start());
        assertThat(run.firstConfirm)
                .as("the first confirm of sender %d", sender)
                .succeedsWithin(Client.PATIENCE);
        return ended;
    }

    private final class Run implements ConfirmListener {
        final Semaphore window = new Semaphore(WINDOW);
        final CompletableFuture<Void> firstConfirm = new CompletableFuture<>();

        private final Channel channel;
        private final NavigableMap<Long, Parcel> unconfirmed = new ConcurrentSkipListMap<>();
        private volatile boolean nacked;

        Run(Channel channel) {
            this.channel = channel;
        }

        void publishUntilDisconnected() {
            try {
                for (int number : retrying ? List.copyOf(neverConfirmed) : List.<Integer>of()) {
                    publish(new Parcel(sender, number));
                }
                while (channel.isOpen()) {
                    publish(new Parcel(sender, nextNumber++));
                }
            } catch (IOException | ShutdownSignalException disconnected) {
                // The broker was killed in the middle of a publish.
            }
            assertThat(nacked).as("a nack from a healthy broker").isFalse();
        }

        private void publish(Parcel parcel) throws IOException {
            window.acquireUninterruptibly();
            ledger.publishing(parcel, queues);
            neverConfirmed.add(parcel.number());
            unconfirmed.put(channel.getNextPublishSeqNo(), parcel);
            channel.basicPublish(exchange, routingKey, propertiesOf(parcel), parcel.body(Parcel.mixedSize(random)));
        }

        @Override
        public void handleAck(long tag, boolean multiple) {
            settle(tag, multiple, parcel -> {
                ledger.confirmed(parcel);
                neverConfirmed.remove(parcel.number());
            });
            firstConfirm.complete(null);
        }

        @Override
        public void handleNack(long tag, boolean multiple) {
            settle(tag, multiple, parcel -> nacked = true);
        }

        private void settle(long tag, boolean multiple, Consumer<Parcel> outcome) {
            Map<Long, Parcel> settled = unconfirmed.subMap(multiple ? 0 : tag, true, tag, true);
            settled.values().forEach(outcome);
            window.release(settled.size());
            settled.clear();
        }
    }
}
