package quarry.broker.member;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.concurrent.TimeUnit;
import quarry.broker.Node;
import quarry.broker.loop.Loop;
import quarry.cluster.Cluster;

/**
 * Lets a node route only while it is sure to know every change that has been answered. It has applied all that was
 * committed when it last asked, and whoever makes a later change waits for this node, or until the lease has run out.
 */
final class Lease {
    /** Longer than an election, so that one does not stop publishers. */
    static final long NANOS = TimeUnit.SECONDS.toNanos(3);

    /** A node that others still reach may be without a lease for long. Its queues then run better elsewhere. */
    private static final long HAND_OVER_AFTER_NANOS = TimeUnit.SECONDS.toNanos(3);

    private static final long RENEWAL_MILLIS = 250;
    private static final long RETRY_MILLIS = 50;

    private final Node node;
    private final Loop loop;
    private final Cluster cluster;
    private final Attendance attendance;
    private final Promise<Void> first = Promise.promise();
    private volatile long untilNanos = System.nanoTime();
    private volatile boolean missed;
    private volatile boolean stopped;

    Lease(Node node, Cluster cluster, Attendance attendance) {
        this.node = node;
        this.loop = node.definitions.loop;
        this.cluster = cluster;
        this.attendance = attendance;
    }

    /** Completes when the lease is first held. */
    Future<Void> start() {
        renew();
        return first.future();
    }

    /** For any thread. */
    boolean isHeld() {
        boolean held =
                untilNanos - System.nanoTime() > 0 && attendance.standing().takesPart();
        if (!held) {
            missed = true;
        }
        return held;
    }

    private void renew() {
        long askedAtNanos = System.nanoTime();
        loop.resume(cluster.catchUp())
                .onSuccess(caughtUp -> {
                    untilNanos = askedAtNanos + NANOS;
                    first.tryComplete();
                    if (missed) {
                        missed = false;
                        node.alarms.wakePublishers();
                    }
                })
                .onComplete(result -> attendance.setOutOfTouch(
                        first.future().isComplete() && System.nanoTime() - untilNanos > HAND_OVER_AFTER_NANOS))
                .transform(result -> loop.after(result.succeeded() ? RENEWAL_MILLIS : RETRY_MILLIS))
                .onSuccess(waited -> {
                    if (!stopped) {
                        renew();
                    }
                });
    }

    void stop() {
        stopped = true;
    }
}
