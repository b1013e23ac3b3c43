package quarry.perf;

import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** Turns Ctrl-C into an interrupt and holds up the exit, so that a run can delete its durable queues. */
final class Interruptible {
    private Interruptible() {}

    static <T> T call(Supplier<T> work) {
        Thread worker = Thread.currentThread();
        Semaphore finished = new Semaphore(0);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (!finished.tryAcquire()) {
                worker.interrupt();
                finished.acquireUninterruptibly();
            }
        }));
        try {
            return work.get();
        } finally {
            finished.release();
        }
    }
}
