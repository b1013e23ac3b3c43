package quarry.broker;

import java.util.function.LongConsumer;
import quarry.broker.loop.Timer;

/** Finds a delivery that a channel has held for longer than its queue allows. */
final class ConsumerTimeout {
    private final Session session;
    private final UnackedDeliveries unacked;
    private final LongConsumer onTimeout;
    private final Timer timer;

    /** The shortest timeout among the queues that have delivered to this channel. */
    private long shortestMillis = Long.MAX_VALUE;

    private boolean watching;
    private long earliestDeadline;
    private long earliestTimeout;

    /** {@code onTimeout} is given the timeout that was exceeded. */
    ConsumerTimeout(Session session, UnackedDeliveries unacked, LongConsumer onTimeout) {
        this.session = session;
        this.unacked = unacked;
        this.onTimeout = onTimeout;
        this.timer = new Timer(session.loop, this::check);
    }

    /** Something was just delivered from this source. */
    void watch(DeliverySource source) {
        long timeoutMillis = timeoutOf(source);
        if (!watching || timeoutMillis < shortestMillis) {
            watching = true;
            shortestMillis = Math.min(shortestMillis, timeoutMillis);
            timer.runBy(session.loop.nowMillis() + shortestMillis);
        }
    }

    private static long timeoutOf(DeliverySource source) {
        return source.queue.settings().consumerTimeoutMillis();
    }

    private void check() {
        watching = !unacked.isEmpty();
        if (!watching) {
            return;
        }
        long now = session.loop.nowMillis();
        // While the broker does not read the socket, the client's acknowledgements cannot arrive.
        long readingSince = session.credit.readingSinceMillis();
        earliestDeadline = Long.MAX_VALUE;
        long nextDelivery = unacked.forEachDeliveredBy(now - shortestMillis, (tag, source, position, deliveredAt) -> {
            long deadline = Math.max(deliveredAt, readingSince) + timeoutOf(source);
            if (deadline < earliestDeadline) {
                earliestDeadline = deadline;
                earliestTimeout = timeoutOf(source);
            }
        });
        if (earliestDeadline <= now) {
            onTimeout.accept(earliestTimeout);
        } else {
            timer.runBy(Math.min(earliestDeadline, Math.min(nextDelivery, now) + shortestMillis));
        }
    }

    void close() {
        timer.cancel();
    }
}
