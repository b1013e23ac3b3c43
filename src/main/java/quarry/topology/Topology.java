package quarry.topology;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import quarry.message.BrokerException;
import quarry.message.FieldTable;
import quarry.message.ReplyCode;
import quarry.message.ShortString;
import quarry.queue.QueueSettings;
import quarry.queue.QueueType;
import quarry.routing.ExchangeTypes;
import quarry.store.StoreReader;
import quarry.topology.Change.Effect;
import quarry.topology.ExchangeDefinition.Visibility;
import quarry.topology.QueueDefinition.Ownership;

/** Changes one vhost's exchanges, queues, bindings and policies. Each method checks first, so a refusal leaves nothing behind. */
final class Topology<Q> implements NamedClients.Consequences {
    private final String vhost;
    private final Catalog catalog;
    private final Limits limits;
    private final ExchangeTypes types;
    private final Lifecycle<Q> lifecycle;
    private final VhostRecords records;
    private final Directory<Q> directory;
    private final Bindings<Q> bindings;
    private final Policies policies;
    private final Map<Long, Set<DeclaredQueue<Q>>> queuesByOwner = new HashMap<>();
    private int listedQueues;

    // What the change under way has still to do. A list rather than recursion, since auto-deletion can cascade far.
    private final Deque<Exchange<Q>> unbound = new ArrayDeque<>();
    private final Deque<DeclaredQueue<Q>> removedQueues = new ArrayDeque<>();

    Topology(VhostDefinition definition, Catalog catalog, Limits limits, ExchangeTypes types, Lifecycle<Q> lifecycle) {
        this.vhost = definition.name();
        this.catalog = catalog;
        this.limits = limits;
        this.types = types;
        this.lifecycle = lifecycle;
        this.records = new VhostRecords(catalog, vhost);
        this.directory = new Directory<>(
                definition, new NamedClients(catalog, vhost, this), new RetainedMessages(catalog, vhost));
        this.policies = directory.policies();
        this.bindings = new Bindings<>(catalog, records, unbound::add);

        show(new Exchange<>(
                vhost, builtIn("", ExchangeTypes.DIRECT, Visibility.PUBLIC), directory.byQueueName(), true));
        addBuiltIn("amq.direct", ExchangeTypes.DIRECT, Visibility.PUBLIC);
        addBuiltIn("amq.fanout", ExchangeTypes.FANOUT, Visibility.PUBLIC);
        addBuiltIn("amq.topic", ExchangeTypes.TOPIC, Visibility.PUBLIC);
        addBuiltIn("amq.headers", ExchangeTypes.HEADERS, Visibility.PUBLIC);
        addBuiltIn("amq.match", ExchangeTypes.HEADERS, Visibility.PUBLIC);
        addBuiltIn(Exchange.TRACE, ExchangeTypes.TOPIC, Visibility.INTERNAL);
        if (vhost.equals(Schema.DEFAULT_VHOST)) {
            addBuiltIn(Exchange.EVENTS, ExchangeTypes.TOPIC, Visibility.INTERNAL);
        }
    }

    private static ExchangeDefinition builtIn(String name, String type, Visibility visibility) {
        return new ExchangeDefinition(
                name, type, Durability.DURABLE, Lifetime.UNTIL_DELETED, visibility, FieldTable.EMPTY);
    }

    private void addBuiltIn(String name, String type, Visibility visibility) {
        show(newExchange(builtIn(name, type, visibility), true));
    }

    void recover(StoreReader reader) {
        directory.clients().recover(reader);
        directory.retained().recover(reader);
        records.readPolicies(reader, policies::put);
        directory.exchanges.values().forEach(policies::applyTo);
        records.readExchanges(reader, (exchange, placement) -> addExchange(newExchange(exchange, true), placement));
        records.readQueues(reader, stored -> addQueue(stored.definition(), stored.placement(), stored.paused(), true));
        records.readBindings(reader, binding -> {
            Destination<Q> destination = binding.target() == BindingDefinition.Target.QUEUE
                    ? Optional.ofNullable(directory.findQueue(binding.destination()))
                            .orElseThrow(() -> new IllegalStateException(
                                    "a stored binding lacks its queue " + binding.destination()))
                    : directory.namedExchange(binding.destination());
            bindings.restore(binding, directory.namedExchange(binding.source()), destination);
        });
    }

    /** For a rehearsal, which needs the names and not what the policies make of them. */
    void copyFrom(Directory<?> other) {
        other.exchanges().stream()
                .filter(one -> !one.isBuiltIn())
                .forEach(one -> show(newExchange(one.definition(), false)));
        other.queues().forEach(queue -> addQueue(queue.definition(), queue.placement(), queue.isPaused(), false));
        other.policies().all().forEach(policies::put);
    }

    Directory<Q> directory() {
        return directory;
    }

    // Exchanges

    Effect declareExchange(ExchangeDefinition definition) {
        DeclarationRules.checkNotDefault(definition.name());
        Exchange<Q> existing = directory.findExchange(ShortString.of(definition.name()));
        if (existing != null) {
            DeclarationRules.checkEquivalent(definition, existing);
            return Effect.UNCHANGED;
        }
        DeclarationRules.checkNotReserved("exchange", definition.name());
        DeclarationRules.checkExchange(definition, Destination.describe("exchange", definition.name(), vhost));
        catalog.origin.checkRoomFor("exchange");
        Exchange<Q> exchange = newExchange(definition, catalog.stores(definition.durability() == Durability.DURABLE));
        Placement delayQueue = definition.type().equals(ExchangeTypes.DELAYED)
                ? place(delayQueueOf(definition), DeclaredQueue.NOBODY)
                : null;
        records.created(exchange, delayQueue);
        addExchange(exchange, delayQueue);
        return Effect.CREATED;
    }

    private Exchange<Q> newExchange(ExchangeDefinition definition, boolean isStored) {
        return new Exchange<>(vhost, definition, types.newRouter(definition.type(), definition.arguments()), isStored);
    }

    private static QueueDefinition delayQueueOf(ExchangeDefinition exchange) {
        return new QueueDefinition(
                exchange.name(), exchange.durability(), Lifetime.UNTIL_DELETED, Ownership.SHARED, FieldTable.EMPTY);
    }

    private void addExchange(Exchange<Q> exchange, @Nullable Placement delayQueue) {
        if (delayQueue != null) {
            var setup = new DeclaredQueue.Setup(
                    Policies.Applied.NONE, QueueSettings.defaults(QueueType.DELAY), false, false);
            exchange.delayQueue =
                    new DeclaredQueue<>(vhost, delayQueueOf(exchange.definition()), delayQueue, setup, lifecycle::open);
            lifecycle.opened(exchange.delayQueue);
        }
        exchange.fault().ifPresent(reason -> lifecycle.cannotRoute(exchange, reason));
        show(exchange);
    }

    private void show(Exchange<Q> exchange) {
        policies.applyTo(exchange);
        catalog.countMemory(Weights.of(exchange));
        directory.exchanges.put(ShortString.of(exchange.name()), exchange);
    }

    Effect deleteExchange(String name, Set<DeleteCondition> conditions) {
        DeclarationRules.checkNotDefault(name);
        if (name.startsWith(DeclarationRules.RESERVED_PREFIX)) {
            String subject = Destination.describe("exchange", name, vhost);
            throw new BrokerException(ReplyCode.ACCESS_REFUSED, "deletion of system " + subject + " not allowed");
        }
        Exchange<Q> exchange = directory.findExchange(ShortString.of(name));
        if (exchange == null) {
            return Effect.ABSENT;
        }
        if (conditions.contains(DeleteCondition.IF_UNUSED) && exchange.hasBindings()) {
            throw BrokerException.preconditionFailed(exchange + " in use");
        }
        removeExchange(exchange);
        return finishDeletion();
    }

    private void removeExchange(Exchange<Q> exchange) {
        if (!directory.exchanges.remove(ShortString.of(exchange.name()), exchange)) {
            return;
        }
        catalog.countMemory(-Weights.of(exchange));
        bindings.removeAllFrom(exchange);
        bindings.removeAllTo(exchange);
        records.deleted(exchange);
        if (exchange.delayQueue != null) {
            removedQueues.add(exchange.delayQueue);
        }
    }

    // Queues

    /** Declares a queue under a name that the client chose. */
    Effect declareQueue(QueueDefinition definition, long session) {
        DeclaredQueue<Q> existing = directory.findQueue(definition.name(), session);
        QueueType defaultType = directory.definition().defaultQueueType();
        if (existing == null) {
            DeclarationRules.checkName("queue", definition.name());
            DeclarationRules.checkNotReserved("queue", definition.name());
            return createQueue(definition.withDefaultType(defaultType), session);
        }
        if (existing.definition().ownership() != definition.ownership()) {
            throw Directory.locked(existing);
        }
        // A new default must not break the clients of the queues from before it.
        boolean hasDefaultType = existing.definition().type() == defaultType;
        DeclarationRules.checkEquivalent(
                hasDefaultType ? definition.withDefaultType(defaultType) : definition, existing);
        return Effect.UNCHANGED;
    }

    Effect declareServerNamedQueue(QueueDefinition definition, long session) {
        if (definition.type() == QueueType.QUORUM) {
            throw BrokerException.preconditionFailed(
                    "Cannot declare a server-named queue for type rabbit_quorum_queue");
        }
        return directory.findQueue(definition.name()) == null ? createQueue(definition, session) : Effect.UNCHANGED;
    }

    private Effect createQueue(QueueDefinition definition, long session) {
        DeclarationRules.checkQueue(definition, Destination.describe("queue", definition.name(), vhost));
        long limit = limits.get(Limit.VHOST_QUEUES, vhost);
        if (listedQueues >= limit && definition.ownership() != Ownership.REPLIES) {
            throw BrokerException.preconditionFailed(
                    "cannot declare queue '%s': queue limit in vhost '%s' (%d) is reached"
                            .formatted(definition.name(), vhost, limit));
        }
        catalog.origin.checkRoomFor("queue");
        Placement placement = place(definition, session);
        records.created(addQueue(definition, placement, false, catalog.stores(definition.survivesRestart())));
        return Effect.CREATED;
    }

    private Placement place(QueueDefinition definition, long session) {
        long id = catalog.allocateQueueId(catalog.stores(definition.survivesRestart()));
        return catalog.origin.place(id, definition, session);
    }

    private DeclaredQueue<Q> addQueue(
            QueueDefinition definition, Placement placement, boolean paused, boolean isStored) {
        Policies.Applied applied = policies.forQueue(definition);
        var setup = new DeclaredQueue.Setup(applied, applied.settingsFor(definition), paused, isStored);
        DeclaredQueue<Q> queue = new DeclaredQueue<>(vhost, definition, placement, setup, lifecycle::open);
        lifecycle.opened(queue);
        directory.queues.put(ShortString.of(definition.name()), queue);
        catalog.countMemory(Weights.of(definition));
        listedQueues += queue.isListed() ? 1 : 0;
        if (queue.owner() != DeclaredQueue.NOBODY) {
            queuesByOwner
                    .computeIfAbsent(queue.owner(), unused -> new HashSet<>())
                    .add(queue);
        }
        return queue;
    }

    Effect pauseQueue(String name, boolean paused) {
        DeclaredQueue<Q> queue = directory.findQueue(name);
        if (queue == null) {
            throw directory.notFound("queue", name);
        }
        if (queue.paused == paused) {
            return Effect.UNCHANGED;
        }
        queue.paused = paused;
        records.pauseChanged(queue);
        lifecycle.reconfigure(queue);
        return Effect.UPDATED;
    }

    Effect deleteQueue(String name, long id) {
        DeclaredQueue<Q> queue = directory.findQueue(name);
        if (queue == null || queue.identity().id() != id) {
            return Effect.ABSENT;
        }
        removeQueue(queue);
        return finishDeletion();
    }

    Effect deleteQueuesOwnedBy(long session) {
        List.copyOf(queuesByOwner.getOrDefault(session, Set.of())).forEach(this::removeQueue);
        return finishDeletion();
    }

    private void removeQueue(DeclaredQueue<Q> queue) {
        directory.queues.remove(ShortString.of(queue.name()));
        catalog.countMemory(-Weights.of(queue.definition()));
        listedQueues -= queue.isListed() ? 1 : 0;
        queuesByOwner.computeIfPresent(
                queue.owner(), (owner, owned) -> owned.remove(queue) && owned.isEmpty() ? null : owned);
        bindings.removeAllTo(queue);
        records.deleted(queue);
        removedQueues.add(queue);
    }

    @Override
    public void superseded(String clientId, long session) {
        lifecycle.supersede(clientId, session);
        deleteQueuesOwnedBy(session);
    }

    @Override
    public void unheld(String name) {
        DeclaredQueue<Q> queue = directory.findQueue(name);
        if (queue != null && queue.owner() == DeclaredQueue.NOBODY) {
            deleteQueue(name, queue.identity().id());
        }
    }

    // Bindings

    Effect bind(BindingDefinition binding, long session) {
        Exchange<Q> source = directory.namedExchange(binding.source());
        return bindings.add(binding, source, destinationOf(binding, session)) ? Effect.CREATED : Effect.UNCHANGED;
    }

    /** For a rehearsal: refuses what {@link #bind} would, and keeps nothing. */
    void tryBinding(BindingDefinition binding, long session) {
        Exchange<Q> source = directory.namedExchange(binding.source());
        source.router
                .bind(binding.key(), binding.arguments(), destinationOf(binding, session))
                .remove();
    }

    private Destination<Q> destinationOf(BindingDefinition binding, long session) {
        return switch (binding.target()) {
            case QUEUE -> directory.queue(binding.destination(), session);
            case EXCHANGE -> directory.namedExchange(binding.destination());
        };
    }

    Effect unbind(BindingDefinition binding) {
        DeclarationRules.checkNotDefault(binding.source());
        if (binding.target() == BindingDefinition.Target.EXCHANGE) {
            DeclarationRules.checkNotDefault(binding.destination());
        }
        if (!directory.has(binding)) {
            return Effect.ABSENT;
        }
        bindings.remove(binding, directory.namedExchange(binding.source()));
        return finishDeletion();
    }

    // Policies

    Effect putPolicy(Policy policy) {
        Policy before = policies.find(policy.kind(), policy.name());
        List<Destination<Q>> matching = policy.pattern().select(destinations(), Destination::name);
        records.putPolicy(policy);
        policies.put(policy);
        matching.forEach(this::applyPolicies);
        reapplyWhereItWas(before);
        return Effect.ofPut(before, policy);
    }

    Effect deletePolicy(Policy.Kind kind, String name) {
        Policy before = policies.find(kind, name);
        if (before != null) {
            records.deletePolicy(before);
            policies.remove(kind, name);
            reapplyWhereItWas(before);
        }
        return Effect.ofDelete(before);
    }

    private List<Destination<Q>> destinations() {
        List<Destination<Q>> all = new ArrayList<>(directory.exchanges.values());
        all.addAll(directory.queues.values());
        return all;
    }

    private void reapplyWhereItWas(@Nullable Policy old) {
        if (old != null) {
            directory.exchanges.values().stream()
                    .filter(exchange -> old.equals(exchange.policy))
                    .forEach(this::applyPolicies);
            directory.queues.values().stream()
                    .filter(queue -> old.equals(queue.policies.user()) || old.equals(queue.policies.operator()))
                    .forEach(this::applyPolicies);
        }
    }

    private void applyPolicies(Destination<Q> destination) {
        if (destination instanceof DeclaredQueue<Q> queue) {
            queue.policies = policies.forQueue(queue.definition());
            QueueSettings settings = queue.policies.settingsFor(queue.definition());
            if (!settings.equals(queue.settings)) {
                queue.settings = settings;
                lifecycle.reconfigure(queue);
            }
        } else {
            policies.applyTo((Exchange<Q>) destination);
        }
    }

    // Many at once

    /** Deletes the queues that are not durable and were placed so, and such exchanges as are not durable either. */
    void deleteTransient(Predicate<Placement> placed, Predicate<Exchange<?>> exchanges) {
        directory.queues.values().stream()
                .filter(queue -> !queue.identity().isDurable() && placed.test(queue.placement()))
                .forEach(this::removeQueue);
        directory.exchanges.values().stream()
                .filter(exchange ->
                        exchange.definition().durability() == Durability.TRANSIENT && exchanges.test(exchange))
                .forEach(this::removeExchange);
        finishDeletion();
    }

    void deleteEverything() {
        directory.clients().deleteAll();
        directory.retained().deleteAll();
        directory.queues.values().forEach(this::removeQueue);
        directory.exchanges.values().forEach(this::removeExchange);
        policies.all().forEach(policy -> deletePolicy(policy.kind(), policy.name()));
        finishDeletion();
    }

    private Effect finishDeletion() {
        for (Exchange<Q> exchange = unbound.poll(); exchange != null; exchange = unbound.poll()) {
            if (exchange.definition().lifetime() == Lifetime.AUTO_DELETE) {
                removeExchange(exchange);
            }
        }
        for (DeclaredQueue<Q> queue : removedQueues) {
            if (queue.identity().isDurable()) {
                catalog.putTombstone(new Catalog.Tombstone(
                        queue.identity().group(), queue.identity().id()));
            }
            lifecycle.erase(queue);
        }
        removedQueues.clear();
        return Effect.DELETED;
    }
}
