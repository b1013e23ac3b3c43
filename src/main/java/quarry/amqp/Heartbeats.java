package quarry.amqp;

import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import quarry.broker.Loop;

/** Sends heartbeats when there is nothing else to send, and notices a silent client. It counts ticks, not the clock. */
final class Heartbeats {
    /** Two whole intervals, as the specification says. */
    private static final int MAX_SILENT_TICKS = 4;

    /** Without heartbeats, ticks only let an idle connection give its buffers back. */
    private static final long IDLE_TICK_MILLIS = 30_000;

    private final Loop loop;
    private final Transport transport;
    private final int intervalSeconds;
    private final Runnable onSilence;
    private Future<?> nextTick;
    private int silentTicks;

    /** An interval of zero turns heartbeats off. */
    Heartbeats(Loop loop, Transport transport, int intervalSeconds, Runnable onSilence) {
        this.loop = loop;
        this.transport = transport;
        this.intervalSeconds = intervalSeconds;
        this.onSilence = onSilence;
        this.nextTick = schedule();
    }

    private Future<?> schedule() {
        long millis = intervalSeconds == 0 ? IDLE_TICK_MILLIS : intervalSeconds * 500L;
        return loop.schedule(millis, TimeUnit.MILLISECONDS, this::tick);
    }

    private void tick() {
        if (!transport.isOpen()) {
            return;
        }
        nextTick = schedule();
        // A client that the broker has stopped reading from cannot be heard.
        silentTicks = transport.checkRead() || !transport.isReading() ? 0 : silentTicks + 1;
        boolean sent = transport.checkWritten();
        if (intervalSeconds == 0) {
            return;
        }
        if (silentTicks > MAX_SILENT_TICKS) {
            onSilence.run();
        } else if (!sent && transport.isWritable()) {
            transport.sendHeartbeat();
        }
    }

    void stop() {
        nextTick.cancel(false);
    }
}
