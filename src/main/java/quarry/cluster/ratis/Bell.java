package quarry.cluster.ratis;

import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Wakes one thread that works in rounds. A ring that comes during a round is not lost. */
final class Bell {
    private final Semaphore rings = new Semaphore(0);

    void ring() {
        rings.release();
    }

    void await(long atMostMillis) throws InterruptedException {
        if (rings.tryAcquire(atMostMillis, TimeUnit.MILLISECONDS)) {
            rings.drainPermits();
        }
    }
}
