package quarry.topology;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import quarry.message.BrokerException;
import quarry.message.FieldTable;
import quarry.message.Message;
import quarry.message.ReplyCode;
import quarry.message.ShortString;
import quarry.plugin.Router;
import quarry.topology.QueueDefinition.Ownership;

/** One vhost with its exchanges, queues and policies, as any thread may look them up. */
public final class Directory<Q> {
    final Map<ShortString, Exchange<Q>> exchanges = new ConcurrentHashMap<>();
    final Map<ShortString, DeclaredQueue<Q>> queues = new ConcurrentHashMap<>();
    volatile VhostDefinition definition;

    private final Policies policies = new Policies();
    private final NamedClients clients;
    private final RetainedMessages retained;

    Directory(VhostDefinition definition, NamedClients clients, RetainedMessages retained) {
        this.clients = clients;
        this.retained = retained;
        this.definition = definition;
    }

    public String name() {
        return definition.name();
    }

    public VhostDefinition definition() {
        return definition;
    }

    public Policies policies() {
        return policies;
    }

    public NamedClients clients() {
        return clients;
    }

    public RetainedMessages retained() {
        return retained;
    }

    public Collection<Exchange<Q>> exchanges() {
        return Collections.unmodifiableCollection(exchanges.values());
    }

    /** Those that users know of. */
    public List<DeclaredQueue<Q>> queues() {
        return queues.values().stream().filter(DeclaredQueue::isListed).toList();
    }

    public boolean has(BindingDefinition binding) {
        Exchange<Q> source = exchanges.get(ShortString.of(binding.source()));
        return source != null && source.outbound.containsKey(binding);
    }

    public @Nullable Exchange<Q> findExchange(ShortString name) {
        return exchanges.get(name);
    }

    public Exchange<Q> exchange(ShortString name) {
        Exchange<Q> exchange = exchanges.get(name);
        if (exchange == null) {
            throw notFound("exchange", name.toString());
        }
        return exchange;
    }

    /** An exchange that clients may declare and bind, which the default exchange is not. */
    public Exchange<Q> namedExchange(String name) {
        DeclarationRules.checkNotDefault(name);
        return exchange(ShortString.of(name));
    }

    public boolean hasQueue(ShortString name) {
        return queues.containsKey(name);
    }

    public @Nullable DeclaredQueue<Q> findQueue(String name) {
        return queues.get(ShortString.of(name));
    }

    /** The queue, if there is one. It is an error if another session has it to itself. */
    public @Nullable DeclaredQueue<Q> findQueue(String name, long session) {
        DeclaredQueue<Q> queue = findQueue(name);
        if (queue == null || queue.definition().ownership() == Ownership.REPLIES) {
            return null;
        }
        if (queue.owner() != DeclaredQueue.NOBODY && queue.owner() != session) {
            throw locked(queue);
        }
        return queue;
    }

    public DeclaredQueue<Q> queue(String name, long session) {
        DeclaredQueue<Q> queue = findQueue(name, session);
        if (queue == null) {
            throw notFound("queue", name);
        }
        return queue;
    }

    public BrokerException notFound(String kind, String name) {
        return new BrokerException(ReplyCode.NOT_FOUND, "no " + Destination.describe(kind, name, name()));
    }

    static BrokerException locked(DeclaredQueue<?> queue) {
        return new BrokerException(
                ReplyCode.RESOURCE_LOCKED,
                "cannot obtain exclusive access to locked " + queue + ". It could be originally declared on another"
                        + " connection or the exclusive property value does not match that of the original"
                        + " declaration.");
    }

    /** The default exchange's router: every queue is bound by its name. */
    Router<Destination<Q>> byQueueName() {
        return new Router<>() {
            @Override
            public Route bind(ShortString key, FieldTable arguments, Destination<Q> destination) {
                throw new IllegalStateException("the default exchange has no bindings of its own");
            }

            @Override
            public void route(ShortString key, Message message, Consumer<Destination<Q>> matches) {
                DeclaredQueue<Q> queue = queues.get(key);
                if (queue != null) {
                    matches.accept(queue);
                }
            }

            @Override
            public boolean routesByKey() {
                return true;
            }
        };
    }
}
