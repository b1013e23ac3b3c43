package quarry.broker;

import java.util.function.LongConsumer;
import quarry.broker.loop.Loop;
import quarry.broker.loop.Timer;
import quarry.broker.report.History;

/** Ticks at each multiple of the sampling interval, so that the samples of all loops and nodes can be added up. */
final class Sampler {
    private final Loop loop;
    private final LongConsumer onTick;
    private final Timer timer;
    private long lastTickMillis;
    private boolean stopped;

    /** For the loop's own thread. */
    Sampler(Loop loop, LongConsumer onTick) {
        this.loop = loop;
        this.onTick = onTick;
        this.timer = new Timer(loop, this::tick);
        this.lastTickMillis = History.tickOf(loop.nowMillis());
        timer.runBy(lastTickMillis + History.INTERVAL_MILLIS);
    }

    private void tick() {
        long tickMillis = History.tickOf(loop.nowMillis());
        if (!stopped) {
            timer.runBy(tickMillis + History.INTERVAL_MILLIS);
        }
        if (tickMillis != lastTickMillis) {
            lastTickMillis = tickMillis;
            onTick.accept(tickMillis);
        }
    }

    void stop() {
        stopped = true;
        timer.cancel();
    }
}
