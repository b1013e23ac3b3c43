package quarry.broker;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import quarry.broker.loop.Loop;
import quarry.broker.loop.Timer;
import quarry.queue.QueueStatus;

/**
 * Decides when one queue's senders get their credit back. It waits while memory is short, until the store has made room.
 * It also waits a moment while the queue's consumers are behind: a burst that they absorb costs far less than one that
 * is paged out and read again. That moment is bounded, so slow consumers still leave a sender about a disk's speed.
 */
final class CreditGate {
    private static final long MAX_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    /** What a message takes beside its body. */
    private static final int TYPICAL_OVERHEAD_BYTES = 100;

    private final Committer committer;
    private final QueueGauges gauges;
    private final BooleanSupplier isConsumed;
    private final Timer timer;
    private final List<Runnable> held = new ArrayList<>(0);

    CreditGate(Loop loop, Committer committer, QueueGauges gauges, BooleanSupplier isConsumed) {
        this.isConsumed = isConsumed;
        this.committer = committer;
        this.gauges = gauges;
        this.timer = new Timer(loop, this::release);
    }

    private boolean consumersAreBehind() {
        QueueStatus status = gauges.status();
        return isConsumed.getAsBoolean()
                && status.readyBytes() + status.ready() * TYPICAL_OVERHEAD_BYTES
                        > 2L * committer.budget.readAheadBytes();
    }

    void whenOpen(Runnable giveCredit) {
        if (consumersAreBehind()) {
            held.add(giveCredit);
            timer.runWithin(MAX_WAIT_NANOS);
        } else {
            committer.whenMemoryAllows(giveCredit);
        }
    }

    void queueAdvanced() {
        if (!held.isEmpty() && !consumersAreBehind()) {
            release();
        }
    }

    private void release() {
        held.forEach(committer::whenMemoryAllows);
        held.clear();
    }
}
