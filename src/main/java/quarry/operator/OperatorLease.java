package quarry.operator;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfigBuilder;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaderElectionRecord;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaseLock;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;
import quarry.operator.crd.Key;

/** Keeps a second operator waiting, since two might each stop a node that only the other could spare. */
final class OperatorLease extends LeaseLock {
    private static final Logger LOG = Logger.getLogger(OperatorLease.class);

    private final String name;
    private final Duration duration;
    private final Duration renewDeadline;
    private final Runnable onLost;
    private volatile long renewedNanos = System.nanoTime();
    private volatile boolean lost;

    /** {@code onLost} runs on any thread, with a third of the duration to spare, and perhaps more than once. */
    OperatorLease(Key lease, String identity, Duration duration, Runnable onLost) {
        super(lease.namespace(), lease.name(), identity);
        this.name = lease.name();
        this.duration = duration;
        this.renewDeadline = duration.multipliedBy(2).dividedBy(3);
        this.onLost = onLost;
    }

    /** Blocks until it is held, and gives the way to release it. */
    Runnable acquire(KubernetesClient client) {
        var leading = new CompletableFuture<Void>();
        CompletableFuture<?> election = client.leaderElector()
                .withConfig(new LeaderElectionConfigBuilder()
                        .withName(name)
                        .withLock(this)
                        .withLeaseDuration(duration)
                        .withRenewDeadline(renewDeadline)
                        .withRetryPeriod(renewDeadline.dividedBy(5))
                        .withReleaseOnCancel(true)
                        .withLeaderCallbacks(new LeaderCallbacks(
                                () -> leading.complete(null),
                                this::lose,
                                holder -> LOG.infof("The lease is held by %s", Objects.toString(holder, "nobody"))))
                        .build())
                .build()
                .start();
        leading.join();
        watchDeadline();
        return () -> {
            // A release would wait for the renewal that hangs, and keep the operator at work meanwhile.
            if (!lost) {
                election.cancel(true);
            }
        };
    }

    /** fabric8 looks at the deadline only between attempts, and one attempt with its retries can outlast the lease. */
    private void watchDeadline() {
        long remainingNanos = renewedNanos + renewDeadline.toNanos() - System.nanoTime();
        if (remainingNanos > 0) {
            CompletableFuture.delayedExecutor(remainingNanos, TimeUnit.NANOSECONDS)
                    .execute(this::watchDeadline);
        } else {
            lose();
        }
    }

    private void lose() {
        lost = true;
        onLost.run();
    }

    @Override
    public synchronized void create(KubernetesClient client, LeaderElectionRecord record) {
        renew(() -> super.create(client, record));
    }

    @Override
    public synchronized void update(KubernetesClient client, LeaderElectionRecord record) {
        renew(() -> super.update(client, record));
    }

    private void renew(Runnable write) {
        long startNanos = System.nanoTime();
        write.run();
        renewedNanos = startNanos;
    }
}
