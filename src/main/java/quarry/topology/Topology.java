package quarry.topology;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import quarry.message.BrokerException;
import quarry.message.FieldTable;
import quarry.message.ReplyCode;
import quarry.message.ShortString;
import quarry.queue.QueueSettings;
import quarry.queue.QueueType;
import quarry.routing.Router;
import quarry.store.StoreReader;
import quarry.topology.ExchangeDefinition.Visibility;
import quarry.topology.QueueDefinition.Ownership;

/**
 * Changes one vhost's exchanges, queues, bindings and policies. Each method checks first, so a refused change leaves
 * nothing behind, and submits one atomic batch. The caller answers its client once that is synced.
 */
public final class Topology<Q> {
    private final String vhost;
    private final Catalog catalog;
    private final QueueLifecycle<Q> lifecycle;
    private final VhostRecords records;
    private final Directory<Q> directory;
    private final Bindings<Q> bindings;
    private final Policies policies = new Policies();
    private final Map<Long, Set<DeclaredQueue<Q>>> queuesByOwner = new HashMap<>();

    // What the change under way has still to do. A list rather than recursion, since auto-deletion can cascade far.
    private final Deque<Exchange<Q>> unbound = new ArrayDeque<>();
    private final Deque<DeclaredQueue<Q>> removedQueues = new ArrayDeque<>();

    public Topology(String vhost, Catalog catalog, QueueLifecycle<Q> lifecycle) {
        this.vhost = vhost;
        this.catalog = catalog;
        this.lifecycle = lifecycle;
        this.records = new VhostRecords(catalog, vhost);
        this.directory = new Directory<>(vhost);
        this.bindings = new Bindings<>(records, unbound::add);

        ExchangeDefinition nameless = standard("", ExchangeType.DIRECT, Visibility.PUBLIC);
        addExchange(nameless, directory.byQueueName(), 0);
        for (ExchangeDefinition exchange : List.of(
                standard("amq.direct", ExchangeType.DIRECT, Visibility.PUBLIC),
                standard("amq.fanout", ExchangeType.FANOUT, Visibility.PUBLIC),
                standard("amq.topic", ExchangeType.TOPIC, Visibility.PUBLIC),
                standard("amq.headers", ExchangeType.HEADERS, Visibility.PUBLIC),
                standard("amq.match", ExchangeType.HEADERS, Visibility.PUBLIC),
                standard("amq.rabbitmq.trace", ExchangeType.TOPIC, Visibility.INTERNAL))) {
            addExchange(exchange, routerFor(exchange), 0);
        }
    }

    private static ExchangeDefinition standard(String name, ExchangeType type, Visibility visibility) {
        return new ExchangeDefinition(
                name, type, Durability.DURABLE, Lifetime.UNTIL_DELETED, visibility, FieldTable.EMPTY);
    }

    public void recover(StoreReader reader) {
        records.readPolicies(reader, policies::put);
        applyPolicies();
        records.readExchanges(reader, (exchange, id) -> addExchange(exchange, routerFor(exchange), id));
        records.readQueues(reader, (queue, id) -> addQueue(queue, id, DeclaredQueue.NOBODY));
        records.readBindings(reader, binding -> {
            bindings.restore(
                    binding, directory.namedExchange(binding.source()), destinationOf(binding, DeclaredQueue.NOBODY));
        });
    }

    public Directory<Q> directory() {
        return directory;
    }

    // Exchanges

    public void declareExchange(ExchangeDefinition definition) {
        DeclarationRules.checkNotDefault(definition.name());
        Exchange<Q> existing = directory.findExchange(ShortString.of(definition.name()));
        if (existing != null) {
            DeclarationRules.checkEquivalent(definition, existing);
            return;
        }
        DeclarationRules.checkNotReserved("exchange", definition.name());
        DeclarationRules.checkExchange(definition, Destination.describe("exchange", definition.name(), vhost));
        Router<Destination<Q>> router = routerFor(definition);

        boolean durable = definition.durability() == Durability.DURABLE;
        long delayQueueId = definition.type() == ExchangeType.DELAYED ? catalog.allocateQueueId(durable) : 0;
        if (durable) {
            records.putExchange(definition, delayQueueId);
        }
        catalog.commit();
        addExchange(definition, router, delayQueueId);
    }

    private Router<Destination<Q>> routerFor(ExchangeDefinition definition) {
        return definition.type().newRouter(definition.arguments());
    }

    private void addExchange(ExchangeDefinition definition, Router<Destination<Q>> router, long delayQueueId) {
        Exchange<Q> exchange = new Exchange<>(vhost, definition, router);
        exchange.alternate = policies.alternateFor(definition);
        if (definition.type() == ExchangeType.DELAYED) {
            QueueDefinition queue = new QueueDefinition(
                    definition.name(),
                    definition.durability(),
                    Lifetime.UNTIL_DELETED,
                    Ownership.SHARED,
                    FieldTable.EMPTY);
            QueueSettings settings = QueueSettings.defaults(QueueType.DELAY);
            exchange.delayQueue =
                    new DeclaredQueue<>(vhost, queue, delayQueueId, DeclaredQueue.NOBODY, settings, lifecycle::open);
        }
        directory.exchanges.put(ShortString.of(definition.name()), exchange);
    }

    public void deleteExchange(String name, Set<DeleteCondition> conditions) {
        DeclarationRules.checkNotDefault(name);
        if (name.startsWith(DeclarationRules.RESERVED_PREFIX)) {
            String subject = Destination.describe("exchange", name, vhost);
            throw new BrokerException(ReplyCode.ACCESS_REFUSED, "deletion of system " + subject + " not allowed");
        }
        Exchange<Q> exchange = directory.findExchange(ShortString.of(name));
        if (exchange == null) {
            return;
        }
        if (conditions.contains(DeleteCondition.IF_UNUSED) && !exchange.outbound.isEmpty()) {
            throw BrokerException.preconditionFailed(exchange + " in use");
        }
        removeExchange(exchange);
        finishChange();
    }

    private void removeExchange(Exchange<Q> exchange) {
        String name = exchange.definition().name();
        if (!directory.exchanges.remove(ShortString.of(name), exchange)) {
            return;
        }
        bindings.removeAllFrom(exchange);
        bindings.removeAllTo(exchange);
        if (exchange.survivesRestart()) {
            records.deleteExchange(name);
        }
        if (exchange.delayQueue != null) {
            removedQueues.add(exchange.delayQueue);
        }
    }

    // Queues

    /** Declares a queue under a name that the client chose. */
    public DeclaredQueue<Q> declareQueue(QueueDefinition definition, long session) {
        DeclaredQueue<Q> existing = directory.findQueue(definition.name(), session);
        if (existing == null) {
            DeclarationRules.checkNotReserved("queue", definition.name());
            return createQueue(definition, session);
        }
        if (existing.definition().ownership() != definition.ownership()) {
            throw Directory.locked(existing);
        }
        DeclarationRules.checkEquivalent(definition, existing);
        return existing;
    }

    /** Declares a queue under a name that the broker has just made up. */
    public DeclaredQueue<Q> declareServerNamedQueue(QueueDefinition definition, long session) {
        if (definition.type() == QueueType.QUORUM) {
            throw BrokerException.preconditionFailed(
                    "Cannot declare a server-named queue for type rabbit_quorum_queue");
        }
        return createQueue(definition, session);
    }

    private DeclaredQueue<Q> createQueue(QueueDefinition definition, long session) {
        DeclarationRules.checkQueue(definition, Destination.describe("queue", definition.name(), vhost));
        long id = catalog.allocateQueueId(definition.survivesRestart());
        if (definition.survivesRestart()) {
            records.putQueue(definition, id);
        }
        // The definition must be ahead of the queue's first message in the store, or a crash could orphan that.
        catalog.commit();
        return addQueue(definition, id, definition.ownership() == Ownership.SHARED ? DeclaredQueue.NOBODY : session);
    }

    private DeclaredQueue<Q> addQueue(QueueDefinition definition, long id, long owner) {
        DeclaredQueue<Q> queue =
                new DeclaredQueue<>(vhost, definition, id, owner, policies.settingsFor(definition), lifecycle::open);
        directory.queues.put(ShortString.of(definition.name()), queue);
        if (owner != DeclaredQueue.NOBODY) {
            queuesByOwner.computeIfAbsent(owner, unused -> new HashSet<>()).add(queue);
        }
        return queue;
    }

    /** Does nothing if the queue is gone already, even if another now has its name. */
    public void deleteQueue(DeclaredQueue<Q> queue) {
        removeQueue(queue);
        finishChange();
    }

    public void deleteQueuesOwnedBy(long session) {
        List.copyOf(queuesByOwner.getOrDefault(session, Set.of())).forEach(this::removeQueue);
        finishChange();
    }

    private void removeQueue(DeclaredQueue<Q> queue) {
        String name = queue.definition().name();
        if (!directory.queues.remove(ShortString.of(name), queue)) {
            return;
        }
        queuesByOwner.computeIfPresent(
                queue.owner(), (owner, owned) -> owned.remove(queue) && owned.isEmpty() ? null : owned);
        bindings.removeAllTo(queue);
        if (queue.survivesRestart()) {
            records.deleteQueue(name);
        }
        removedQueues.add(queue);
    }

    // Bindings

    public void bind(BindingDefinition binding, long session) {
        bindings.add(binding, directory.namedExchange(binding.source()), destinationOf(binding, session));
        finishChange();
    }

    private Destination<Q> destinationOf(BindingDefinition binding, long session) {
        return switch (binding.target()) {
            case QUEUE -> directory.queue(binding.destination(), session);
            case EXCHANGE -> directory.namedExchange(binding.destination());
        };
    }

    public void unbind(BindingDefinition binding) {
        DeclarationRules.checkNotDefault(binding.source());
        if (binding.target() == BindingDefinition.Target.EXCHANGE) {
            DeclarationRules.checkNotDefault(binding.destination());
        }
        Exchange<Q> source = directory.findExchange(ShortString.of(binding.source()));
        if (source != null) {
            bindings.remove(binding, source);
            finishChange();
        }
    }

    // Policies

    public void putPolicy(Policy policy) {
        records.putPolicy(policy);
        policies.put(policy);
        applyPolicies();
        finishChange();
    }

    public void deletePolicy(Policy.Kind kind, String name) {
        records.deletePolicy(kind, name);
        policies.remove(kind, name);
        applyPolicies();
        finishChange();
    }

    private void applyPolicies() {
        directory
                .exchanges
                .values()
                .forEach(exchange -> exchange.alternate = policies.alternateFor(exchange.definition()));
        for (DeclaredQueue<Q> queue : directory.queues.values()) {
            QueueSettings settings = policies.settingsFor(queue.definition());
            if (!settings.equals(queue.settings())) {
                queue.configure(settings);
                lifecycle.reconfigure(queue);
            }
        }
    }

    private void finishChange() {
        for (Exchange<Q> exchange = unbound.poll(); exchange != null; exchange = unbound.poll()) {
            if (exchange.definition().lifetime() == Lifetime.AUTO_DELETE) {
                removeExchange(exchange);
            }
        }
        removedQueues.stream()
                .filter(Destination::survivesRestart)
                .forEach(queue -> catalog.putTombstone(queue.identity()));
        catalog.commit();
        removedQueues.forEach(lifecycle::erase);
        removedQueues.clear();
    }
}
