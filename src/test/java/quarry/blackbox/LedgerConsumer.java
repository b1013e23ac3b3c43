package quarry.blackbox;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.Envelope;
import com.rabbitmq.client.ShutdownSignalException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.random.RandomGenerator;

/** Reports a queue's deliveries, and its own acknowledgements, to a ledger. */
final class LedgerConsumer extends DefaultConsumer {
    private static final int PREFETCH = 200;

    /** How a consumer works: the time that a message takes, and how many it holds before it acks a random one. */
    record Habit(Duration work, int heldBack) {
        static final Habit PROMPT = new Habit(Duration.ZERO, 0);
        static final Habit SLOW_AND_OUT_OF_ORDER = new Habit(Duration.ofMillis(1), PREFETCH / 2);
    }

    private record Held(long tag, Parcel parcel) {}

    private final Ledger ledger;
    private final String queue;
    private final Habit habit;
    private final RandomGenerator random;
    private final List<Held> held = new ArrayList<>();
    private final AtomicInteger handled = new AtomicInteger();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();

    LedgerConsumer(Ledger ledger, Channel channel, String queue, Habit habit, RandomGenerator random) {
        super(channel);
        this.ledger = ledger;
        this.queue = queue;
        this.habit = habit;
        this.random = random;
    }

    /** The future completes when the channel is lost and the ledger has heard of every delivery. */
    CompletableFuture<Void> start() throws IOException {
        ledger.consumerStarting(queue);
        getChannel().basicQos(PREFETCH);
        getChannel().basicConsume(queue, false, this);
        return ended;
    }

    int handled() {
        return handled.get();
    }

    @Override
    public void handleDelivery(String tag, Envelope envelope, AMQP.BasicProperties properties, byte[] body) {
        ledger.delivered(queue, envelope, body)
                .ifPresent(parcel -> held.add(new Held(envelope.getDeliveryTag(), parcel)));
        if (held.size() > habit.heldBack() && getChannel().isOpen()) {
            LockSupport.parkNanos(habit.work().toNanos());
            acknowledge(held.remove(random.nextInt(held.size())));
        }
        handled.incrementAndGet();
    }

    @Override
    public void handleShutdownSignal(String tag, ShutdownSignalException cause) {
        ended.complete(null);
    }

    private void acknowledge(Held message) {
        ledger.acknowledging(queue, message.parcel());
        try {
            getChannel().basicAck(message.tag(), false);
        } catch (IOException | ShutdownSignalException disconnected) {
            // The broker was killed, and may or may not have had the ack.
        }
    }
}
