package quarry.operator;

import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;
import quarry.operator.crd.Key;

/** Runs a reconciler for each cluster when it is woken and at intervals. A cluster that hangs holds up no other. */
final class WorkQueue {
    private static final Logger LOG = Logger.getLogger(WorkQueue.class);

    /** Lets a burst of changes share a round. */
    private static final Duration GATHER = Duration.ofMillis(100);

    private static final Duration RETRY = Duration.ofSeconds(2);

    enum Outcome {
        SETTLED,
        UNFINISHED,
        GONE
    }

    interface Reconciler {
        Outcome reconcile(Key cluster);
    }

    private final Reconciler reconciler;
    private final Duration resync;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final ExecutorService workers = Executors.newCachedThreadPool();
    private final Map<Key, ScheduledFuture<?>> due = new HashMap<>();
    private final Set<Key> running = new HashSet<>();
    private final Set<Key> heldBack = new HashSet<>();
    private boolean started;

    WorkQueue(Reconciler reconciler, Duration resync) {
        this.reconciler = reconciler;
        this.resync = resync;
    }

    synchronized void start() {
        started = true;
        heldBack.forEach(this::wake);
        heldBack.clear();
    }

    void wake(Key cluster) {
        schedule(cluster, GATHER);
    }

    private synchronized void schedule(Key cluster, Duration delay) {
        ScheduledFuture<?> pending = due.get(cluster);
        if (pending != null) {
            if (pending.getDelay(TimeUnit.MILLISECONDS) <= delay.toMillis()) {
                return;
            }
            pending.cancel(false);
        }
        due.put(cluster, timer.schedule(() -> begin(cluster), delay.toMillis(), TimeUnit.MILLISECONDS));
    }

    private synchronized void begin(Key cluster) {
        due.remove(cluster);
        if (started && running.add(cluster)) {
            workers.execute(() -> run(cluster));
        } else {
            heldBack.add(cluster);
        }
    }

    private void run(Key cluster) {
        Outcome outcome = Outcome.UNFINISHED;
        try {
            outcome = reconciler.reconcile(cluster);
        } catch (KubernetesClientException e) {
            if (!Kubernetes.wasOutrun(e)) {
                LOG.warnf("Cluster %s: %s", cluster, Kubernetes.describe(e));
            }
        } catch (RuntimeException e) {
            LOG.errorf(e, "Cluster %s could not be reconciled", cluster);
        } finally {
            end(cluster, outcome);
        }
    }

    private synchronized void end(Key cluster, Outcome outcome) {
        running.remove(cluster);
        if (heldBack.remove(cluster)) {
            wake(cluster);
        } else if (outcome != Outcome.GONE) {
            schedule(cluster, outcome == Outcome.SETTLED ? resync : RETRY);
        }
    }
}
