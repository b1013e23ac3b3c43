package quarry.broker;

import io.vertx.core.Future;
import java.util.Set;
import quarry.message.FieldTable;
import quarry.queue.QueueStatus;
import quarry.topology.BindingDefinition;
import quarry.topology.DeclaredQueue;
import quarry.topology.DeleteCondition;
import quarry.topology.Directory;
import quarry.topology.Durability;
import quarry.topology.ExchangeDefinition;
import quarry.topology.Lifetime;
import quarry.topology.QueueDefinition;
import quarry.topology.QueueDefinition.Ownership;

/**
 * What a session may do to its vhost's topology. A refusal is a {@code BrokerException}, thrown or as a failed result.
 * A result completes on the session's loop, after the sync if anything durable changed.
 */
public final class Declarations {
    /** A queue as a declaration finds it. */
    public record QueueSummary(String name, long messages, int consumers) {}

    private record Declared(DeclaredQueue<QueueHandle> queue, boolean isNew) {}

    private final VirtualHost vhost;
    private final Directory<QueueHandle> directory;
    private final Loop loop;
    private final long session;
    private boolean ownsQueues;
    private boolean closed;

    Declarations(VhostVerticle verticle, long session) {
        this.vhost = verticle.vhost();
        this.directory = verticle.directory();
        this.loop = verticle.loop();
        this.session = session;
    }

    public Future<Void> declareExchange(ExchangeDefinition definition) {
        return vhost.change(loop, topology -> topology.declareExchange(definition));
    }

    public void checkExchangeExists(String name) {
        directory.namedExchange(name);
    }

    public Future<Void> deleteExchange(String name, Set<DeleteCondition> conditions) {
        return vhost.change(loop, topology -> topology.deleteExchange(name, conditions));
    }

    public Future<Void> bind(BindingDefinition binding) {
        return vhost.change(loop, topology -> topology.bind(binding, session));
    }

    public Future<Void> unbind(BindingDefinition binding) {
        return vhost.change(loop, topology -> topology.unbind(binding));
    }

    /** An empty name asks the broker for one. */
    public Future<QueueSummary> declareQueue(QueueDefinition definition) {
        if (definition.name().startsWith(Names.REPLY_TO)) {
            return inspectQueue(definition.name());
        }
        ownsQueues |= definition.ownership() != Ownership.SHARED;
        QueueDefinition named = definition.name().isEmpty() ? definition.withName(Names.queue()) : definition;
        return vhost.changeAndGet(loop, topology -> {
                    boolean isNew = directory.findQueue(named.name()) == null;
                    return new Declared(
                            definition.name().isEmpty()
                                    ? topology.declareServerNamedQueue(named, session)
                                    : topology.declareQueue(named, session),
                            isNew);
                })
                .compose(declared -> declared.isNew
                        ? Future.succeededFuture(new QueueSummary(named.name(), 0, 0))
                        : summarize(declared.queue).recover(gone -> declareAnew(declared.queue, definition, gone)));
    }

    /** A queue that is just deleting itself is helped on its way first. */
    private Future<QueueSummary> declareAnew(
            DeclaredQueue<QueueHandle> old, QueueDefinition definition, Throwable gone) {
        return remove(old).compose(done -> closed ? Future.failedFuture(gone) : declareQueue(definition));
    }

    /** A passive declaration. Reply addresses answer like a queue with one consumer, which is how clients probe them. */
    public Future<QueueSummary> inspectQueue(String name) {
        if (name.equals(Names.REPLY_TO) || (name.startsWith(Names.REPLY_TO) && directory.findQueue(name) != null)) {
            return Future.succeededFuture(new QueueSummary(name, 0, 1));
        }
        return summarize(queue(name));
    }

    private Future<QueueSummary> summarize(DeclaredQueue<QueueHandle> queue) {
        Future<QueueStatus> status = queue.handle().status(loop);
        return status.map(counts -> new QueueSummary(queue.definition().name(), counts.ready(), counts.consumers()));
    }

    /** Gives the number of messages that were removed. */
    public Future<Long> purgeQueue(String name) {
        return queue(name).handle().purge(loop);
    }

    /** Gives the number of messages that went with the queue. */
    public Future<Long> deleteQueue(String name, Set<DeleteCondition> conditions) {
        DeclaredQueue<QueueHandle> queue = directory.findQueue(name, session);
        if (queue == null) {
            // Another client's deletion may not be synced yet.
            return vhost.change(loop, topology -> {}).map(0L);
        }
        return queue.handle()
                .close(loop, conditions)
                .compose(count -> remove(queue).map(count));
    }

    private Future<Void> remove(DeclaredQueue<QueueHandle> queue) {
        return vhost.change(loop, topology -> topology.deleteQueue(queue));
    }

    DeclaredQueue<QueueHandle> queue(String name) {
        return directory.queue(name, session);
    }

    /** Direct replies travel through an ordinary queue that nobody else can see, so they need no path of their own. */
    Future<DeclaredQueue<QueueHandle>> declareReplyQueue() {
        ownsQueues = true;
        QueueDefinition definition = new QueueDefinition(
                Names.replyAddress(), Durability.TRANSIENT, Lifetime.AUTO_DELETE, Ownership.REPLIES, FieldTable.EMPTY);
        return vhost.changeAndGet(loop, topology -> topology.declareServerNamedQueue(definition, session));
    }

    /** Deletes the queues that the session owns. */
    Future<Void> close() {
        closed = true;
        return ownsQueues
                ? vhost.change(loop, topology -> topology.deleteQueuesOwnedBy(session))
                : Future.succeededFuture();
    }
}
