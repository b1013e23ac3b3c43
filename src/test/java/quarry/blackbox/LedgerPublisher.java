package quarry.blackbox;

import static com.rabbitmq.client.MessageProperties.MINIMAL_PERSISTENT_BASIC;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ConfirmListener;
import com.rabbitmq.client.ShutdownSignalException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.locks.LockSupport;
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
    private final AtomicInteger confirms = new AtomicInteger();
    private final LongAccumulator longestWaitNanos = new LongAccumulator(Math::max, 0);
    private int maxDelayMillis;
    private boolean retrying;
    private Duration pause = Duration.ZERO;
    private int nextNumber;
    private volatile boolean finishing;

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

    LedgerPublisher pausing(Duration betweenMessages) {
        pause = betweenMessages;
        return this;
    }

    int confirms() {
        return confirms.get();
    }

    /** The longest that a publish has waited for its answer since the last call. */
    long takeLongestWaitMillis() {
        return TimeUnit.NANOSECONDS.toMillis(longestWaitNanos.getThenReset());
    }

    /** From now on, a run ends as soon as every publish of it has its answer. */
    void finish() {
        finishing = true;
    }

    /** Publishes on the calling thread, until the channel is lost or the publisher has finished. */
    void publishOn(Channel channel) throws IOException {
        new Run(channel).publishUntilDisconnected();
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
        var ended = CompletableFuture.runAsync(
                run::publishUntilDisconnected, task -> new Thread(task, "publisher-" + sender).start());
        assertThat(run.firstConfirm)
                .as("the first confirm of sender %d", sender)
                .succeedsWithin(Client.PATIENCE);
        return ended;
    }

    private record Sent(Parcel parcel, long atNanos) {}

    private final class Run implements ConfirmListener {
        final Semaphore window = new Semaphore(WINDOW);
        final CompletableFuture<Void> firstConfirm = new CompletableFuture<>();

        private final Channel channel;
        private final NavigableMap<Long, Sent> unconfirmed = new ConcurrentSkipListMap<>();
        private volatile boolean nacked;

        Run(Channel channel) throws IOException {
            this.channel = channel;
            channel.confirmSelect();
            channel.addConfirmListener(this);
            channel.addShutdownListener(cause -> window.release(WINDOW));
        }

        void publishUntilDisconnected() {
            try {
                for (int number : retrying ? List.copyOf(neverConfirmed) : List.<Integer>of()) {
                    publish(new Parcel(sender, number));
                }
                while (channel.isOpen() && !finishing) {
                    publish(new Parcel(sender, nextNumber++));
                    LockSupport.parkNanos(pause.toNanos());
                }
                window.acquireUninterruptibly(finishing ? WINDOW : 0);
            } catch (IOException | ShutdownSignalException disconnected) {
                // The broker was killed in the middle of a publish.
            }
            assertThat(nacked).as("a nack from a healthy broker").isFalse();
        }

        private void publish(Parcel parcel) throws IOException {
            window.acquireUninterruptibly();
            ledger.publishing(parcel, queues);
            neverConfirmed.add(parcel.number());
            unconfirmed.put(channel.getNextPublishSeqNo(), new Sent(parcel, System.nanoTime()));
            channel.basicPublish(exchange, routingKey, propertiesOf(parcel), parcel.body(Parcel.mixedSize(random)));
        }

        @Override
        public void handleAck(long tag, boolean multiple) {
            settle(tag, multiple, parcel -> {
                ledger.confirmed(parcel);
                neverConfirmed.remove(parcel.number());
            });
            confirms.incrementAndGet();
            firstConfirm.complete(null);
        }

        @Override
        public void handleNack(long tag, boolean multiple) {
            settle(tag, multiple, parcel -> nacked = true);
        }

        private void settle(long tag, boolean multiple, Consumer<Parcel> outcome) {
            Map<Long, Sent> settled = unconfirmed.subMap(multiple ? 0 : tag, true, tag, true);
            if (!settled.containsKey(tag)) {
                ledger.report("answered twice: publish %d of sender %d".formatted(tag, sender));
            }
            for (Sent sent : settled.values()) {
                outcome.accept(sent.parcel);
                longestWaitNanos.accumulate(System.nanoTime() - sent.atNanos);
            }
            window.release(settled.size());
            settled.clear();
        }
    }
}
