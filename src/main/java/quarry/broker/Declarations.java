package quarry.broker;

import io.vertx.core.Future;
import java.util.List;
import java.util.Set;
import quarry.broker.loop.Loop;
import quarry.broker.report.Metric;
import quarry.message.FieldTable;
import quarry.message.FieldValue;
import quarry.message.Message;
import quarry.message.ShortString;
import quarry.queue.Browse;
import quarry.queue.BrowsePage;
import quarry.queue.QueueArgument;
import quarry.topology.BindingDefinition;
import quarry.topology.Change;
import quarry.topology.Change.Effect;
import quarry.topology.DeclaredQueue;
import quarry.topology.DeleteCondition;
import quarry.topology.Directory;
import quarry.topology.Durability;
import quarry.topology.Exchange;
import quarry.topology.ExchangeDefinition;
import quarry.topology.Lifetime;
import quarry.topology.Permission.Right;
import quarry.topology.QueueDefinition;
import quarry.topology.QueueDefinition.Ownership;
import quarry.topology.RouteStep;

/**
 * What a session may do to its vhost's topology. A refusal is a {@code BrokerException}, thrown or as a failed result.
 * A result completes on the session's loop, after the sync if anything durable changed.
 */
public final class Declarations {
    /** A queue as a declaration finds it. */
    public record QueueSummary(String name, long messages, int consumers, boolean isNew) {}

    private final Session session;
    private final Directory<QueueHandle> directory;
    private final String vhost;
    private final Loop loop;
    private boolean ownsQueues;
    private boolean closed;

    Declarations(Session session) {
        this.session = session;
        this.directory = session.shard.directory;
        this.vhost = directory.name();
        this.loop = session.loop;
    }

    private long sessionId() {
        return session.identity.session();
    }

    private Future<Effect> change(Change change) {
        return session.shard.node.change(loop, change, session.identity.user());
    }

    public Future<Effect> declareExchange(ExchangeDefinition definition) {
        session.access().checkExchange(Right.CONFIGURE, definition.name());
        FieldValue alternate = definition.arguments().get(Exchange.ALTERNATE_ARGUMENT);
        if (alternate != null) {
            session.access().checkExchange(Right.READ, definition.name());
            session.access().checkExchange(Right.WRITE, alternate.toString());
        }
        return change(new Change.DeclareExchange(vhost, definition));
    }

    public void checkExchangeExists(String name) {
        directory.namedExchange(name);
    }

    public Future<Effect> deleteExchange(String name, Set<DeleteCondition> conditions) {
        session.access().checkExchange(Right.CONFIGURE, name);
        return change(new Change.DeleteExchange(vhost, name, conditions));
    }

    public Future<Effect> bind(BindingDefinition binding) {
        checkBinding(binding);
        return change(new Change.Bind(vhost, binding, sessionId()));
    }

    public Future<Effect> unbind(BindingDefinition binding) {
        checkBinding(binding);
        return change(new Change.Unbind(vhost, binding));
    }

    private void checkBinding(BindingDefinition binding) {
        Access access = session.access();
        if (binding.target() == BindingDefinition.Target.QUEUE) {
            access.checkQueue(Right.WRITE, binding.destination());
        } else {
            access.checkExchange(Right.WRITE, binding.destination());
        }
        access.checkExchange(Right.READ, binding.source());
        Exchange<QueueHandle> source = directory.findExchange(ShortString.of(binding.source()));
        if (source != null) {
            access.checkMayWatch(source);
            access.checkKey(Right.READ, source, binding.key());
        }
    }

    /** Where a message would go. That shows the exchange's bindings, which anyone in the vhost may list. */
    public List<RouteStep> explain(Message message) {
        return session.shard.routing.explain(directory.exchange(message.exchange()), message);
    }

    /** An empty name asks the broker for one. */
    public Future<QueueSummary> declareQueue(QueueDefinition definition) {
        if (definition.name().startsWith(Names.REPLY_TO)) {
            return inspectQueue(definition.name());
        }
        QueueDefinition named = definition.name().isEmpty() ? definition.withName(Names.queue()) : definition;
        session.access().checkQueue(Right.CONFIGURE, named.name());
        FieldValue deadLetterExchange = named.arguments().get(QueueArgument.DEAD_LETTER_EXCHANGE.argumentName());
        if (deadLetterExchange != null) {
            session.access().checkQueue(Right.READ, named.name());
            session.access().checkExchange(Right.WRITE, deadLetterExchange.toString());
        }
        ownsQueues |= named.ownership() != Ownership.SHARED;
        session.shard.counters.add(Metric.QUEUES_DECLARED, 1);
        return declare(
                named.name(),
                definition.name().isEmpty()
                        ? new Change.DeclareServerNamedQueue(vhost, named, sessionId())
                        : new Change.DeclareQueue(vhost, named, sessionId()));
    }

    private Future<QueueSummary> declare(String name, Change declaration) {
        return change(declaration).compose(effect -> {
            if (effect == Effect.CREATED) {
                return Future.succeededFuture(new QueueSummary(name, 0, 0, true));
            }
            DeclaredQueue<QueueHandle> queue = directory.findQueue(name);
            // The queue may be just deleting itself.
            return queue == null
                    ? declareAnew(name, declaration)
                    : summarize(queue)
                            .recover(refusal -> Question.isGone(refusal)
                                    ? declareAnew(name, declaration)
                                    : Future.failedFuture(refusal));
        });
    }

    private Future<QueueSummary> declareAnew(String name, Change declaration) {
        return closed ? Future.failedFuture(directory.notFound("queue", name)) : declare(name, declaration);
    }

    /** Without a word to the queue, and so at once. */
    public boolean hasQueue(ShortString name) {
        return directory.hasQueue(name);
    }

    /** A passive declaration. Reply addresses answer like a queue with one consumer, which is how clients probe them. */
    public Future<QueueSummary> inspectQueue(String name) {
        if (name.equals(Names.REPLY_TO) || (name.startsWith(Names.REPLY_TO) && directory.findQueue(name) != null)) {
            return Future.succeededFuture(new QueueSummary(name, 0, 1, false));
        }
        return summarize(directory.queue(name, sessionId()));
    }

    private Future<QueueSummary> summarize(DeclaredQueue<QueueHandle> queue) {
        return queue.handle()
                .ask(loop, new Question.Status())
                .map(counts -> new QueueSummary(queue.name(), counts.ready(), counts.consumers(), false));
    }

    /** Gives the number of messages that were removed. */
    public Future<Long> purgeQueue(String name) {
        return queueToRead(name).handle().ask(loop, new Question.Purge());
    }

    public Future<BrowsePage> browseQueue(String name, Browse request) {
        return queueToRead(name).handle().ask(loop, new Question.Look(request));
    }

    /** Stops or resumes a queue's deliveries, until it is said otherwise. */
    public Future<Effect> pauseQueue(String name, boolean paused) {
        session.access().checkQueue(Right.CONFIGURE, name);
        return change(new Change.PauseQueue(vhost, name, paused));
    }

    /** Gives the number of messages that went with the queue. An errand may delete another session's exclusive queue. */
    public Future<Long> deleteQueue(String name, Set<DeleteCondition> conditions) {
        session.access().checkQueue(Right.CONFIGURE, name);
        DeclaredQueue<QueueHandle> queue =
                session.isConnection() ? directory.findQueue(name, sessionId()) : directory.findQueue(name);
        if (queue == null) {
            // Another client's deletion may not be synced yet, and even a change that does nothing waits for that.
            return change(new Change.DeleteQueue(vhost, name, 0)).map(0L);
        }
        return queue.handle()
                .ask(loop, new Question.Close(conditions, session.identity.user()))
                .recover(
                        refusal -> Question.isGone(refusal) ? Future.succeededFuture(0L) : Future.failedFuture(refusal))
                .compose(count -> remove(queue).map(count));
    }

    private Future<Effect> remove(DeclaredQueue<QueueHandle> queue) {
        return change(new Change.DeleteQueue(queue));
    }

    DeclaredQueue<QueueHandle> queueToRead(String name) {
        session.access().checkQueue(Right.READ, name);
        return directory.queue(name, sessionId());
    }

    /** Direct replies travel through an ordinary queue that nobody else can see, so they need no path of their own. */
    Future<DeclaredQueue<QueueHandle>> declareReplyQueue() {
        ownsQueues = true;
        String name = Names.replyAddress();
        QueueDefinition definition = new QueueDefinition(
                name, Durability.TRANSIENT, Lifetime.AUTO_DELETE, Ownership.REPLIES, FieldTable.EMPTY);
        return change(new Change.DeclareServerNamedQueue(vhost, definition, sessionId()))
                .map(created -> {
                    DeclaredQueue<QueueHandle> queue = directory.findQueue(name);
                    if (queue == null) {
                        throw directory.notFound("queue", name);
                    }
                    return queue;
                });
    }

    /** Deletes the queues that the session owns. */
    Future<Void> close() {
        closed = true;
        return ownsQueues ? change(new Change.EndSession(vhost, sessionId())).mapEmpty() : Future.succeededFuture();
    }
}
