package quarry.topology;

import java.util.function.Function;
import quarry.queue.QueueIdentity;
import quarry.queue.QueueSettings;
import quarry.queue.QueueType;

/** A queue that exists. */
public final class DeclaredQueue<Q> extends Destination<Q> {
    /** The owner of a shared queue. */
    public static final long NOBODY = 0;

    volatile Policies.Applied policies;
    volatile QueueSettings settings;
    volatile boolean paused;

    private final QueueDefinition definition;
    private final QueueIdentity identity;
    private final Placement placement;
    private final Q handle;

    /** How a queue starts out. */
    record Setup(Policies.Applied policies, QueueSettings settings, boolean paused, boolean isStored) {}

    /** {@code open} makes the handle, and may use everything else about the queue. */
    DeclaredQueue(
            String vhost,
            QueueDefinition definition,
            Placement placement,
            Setup setup,
            Function<DeclaredQueue<Q>, Q> open) {
        super("queue", definition.name(), vhost, setup.isStored);
        this.definition = definition;
        this.identity = new QueueIdentity(placement.group(), placement.id(), definition.survivesRestart(), toString());
        this.placement = placement;
        this.policies = setup.policies;
        this.settings = setup.settings;
        this.paused = setup.paused;
        this.handle = open.apply(this);
    }

    public QueueDefinition definition() {
        return definition;
    }

    public QueueIdentity identity() {
        return identity;
    }

    public Placement placement() {
        return placement;
    }

    /** The session that an exclusive queue belongs to. */
    public long owner() {
        return placement.owner();
    }

    public Q handle() {
        return handle;
    }

    public QueueSettings settings() {
        return settings;
    }

    public Policies.Applied policies() {
        return policies;
    }

    public boolean isPaused() {
        return paused;
    }

    /** Whether users know of it. Those behind delayed exchanges and reply addresses are the broker's own business. */
    public boolean isListed() {
        return settings.type() != QueueType.DELAY && definition.ownership() != QueueDefinition.Ownership.REPLIES;
    }
}
