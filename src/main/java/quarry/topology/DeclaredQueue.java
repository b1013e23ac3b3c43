package quarry.topology;

import java.util.function.Function;
import quarry.queue.QueueIdentity;
import quarry.queue.QueueSettings;
import quarry.store.Keys;

/** A queue that exists. */
public final class DeclaredQueue<Q> extends Destination<Q> {
    /** The owner of a shared queue. */
    public static final long NOBODY = 0;

    private final QueueDefinition definition;
    private final QueueIdentity identity;
    private final long owner;
    private final Q handle;
    private volatile QueueSettings settings;

    /** {@code open} makes the handle, and may use everything else about the queue. */
    DeclaredQueue(
            String vhost,
            QueueDefinition definition,
            long id,
            long owner,
            QueueSettings settings,
            Function<DeclaredQueue<Q>, Q> open) {
        super(describe("queue", definition.name(), vhost));
        this.definition = definition;
        this.identity = new QueueIdentity(Keys.FIRST_DATA_GROUP, id, definition.survivesRestart(), toString());
        this.owner = owner;
        this.settings = settings;
        this.handle = open.apply(this);
    }

    public QueueDefinition definition() {
        return definition;
    }

    public QueueIdentity identity() {
        return identity;
    }

    /** The session that an exclusive queue belongs to. */
    public long owner() {
        return owner;
    }

    public Q handle() {
        return handle;
    }

    public QueueSettings settings() {
        return settings;
    }

    void configure(QueueSettings newSettings) {
        settings = newSettings;
    }

    @Override
    boolean survivesRestart() {
        return identity.isDurable();
    }
}
