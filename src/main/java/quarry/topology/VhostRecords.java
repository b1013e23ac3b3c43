package quarry.topology;

import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;
import quarry.routing.ExchangeTypes;
import quarry.store.StoreReader;
import quarry.topology.BindingDefinition.Target;
import quarry.topology.Catalog.Kind;
import quarry.topology.QueueDefinition.Ownership;

/** Stores and announces the changes to one vhost, and reads them back. */
final class VhostRecords {
    record StoredQueue(QueueDefinition definition, Placement placement, boolean paused) {}

    private final Catalog catalog;
    private final String vhost;

    VhostRecords(Catalog catalog, String vhost) {
        this.catalog = catalog;
        this.vhost = vhost;
    }

    void created(Exchange<?> exchange, @Nullable Placement delayQueue) {
        ExchangeDefinition definition = exchange.definition();
        if (exchange.isStored) {
            Fields fields = Fields.NONE
                    .with("type", definition.type())
                    .with("durability", definition.durability())
                    .with("lifetime", definition.lifetime())
                    .with("visibility", definition.visibility())
                    .with("arguments", definition.arguments());
            catalog.put(
                    key(Kind.EXCHANGE, exchange),
                    delayQueue == null ? fields : delayQueue.addTo(fields, "delay_queue_id"));
        }
        catalog.announce(
                "exchange.created",
                "vhost",
                vhost,
                "name",
                exchange.name(),
                "type",
                definition.type(),
                "durable",
                definition.durability() == Durability.DURABLE,
                "auto_delete",
                definition.lifetime() == Lifetime.AUTO_DELETE);
    }

    void deleted(Exchange<?> exchange) {
        if (!exchange.isBuiltIn()) {
            delete(Kind.EXCHANGE, exchange);
            catalog.announce("exchange.deleted", "vhost", vhost, "name", exchange.name());
        }
    }

    /** Only a delayed exchange has a placement: that of its queue. */
    void readExchanges(StoreReader reader, BiConsumer<ExchangeDefinition, @Nullable Placement> action) {
        Catalog.forEach(reader, key(Kind.EXCHANGE), (key, fields) -> {
            ExchangeDefinition exchange = new ExchangeDefinition(
                    key.readText(),
                    fields.text("type"),
                    durabilityIn(fields),
                    fields.constant("lifetime", Lifetime.values()),
                    fields.constant("visibility", ExchangeDefinition.Visibility.values()),
                    fields.table("arguments"));
            action.accept(
                    exchange,
                    exchange.type().equals(ExchangeTypes.DELAYED) ? Placement.read(fields, "delay_queue_id") : null);
        });
    }

    private static Durability durabilityIn(Fields fields) {
        return fields.has("durability") ? fields.constant("durability", Durability.values()) : Durability.DURABLE;
    }

    void created(DeclaredQueue<?> queue) {
        put(queue);
        if (queue.isListed()) {
            QueueDefinition definition = queue.definition();
            catalog.announce(
                    "queue.created",
                    "vhost",
                    vhost,
                    "name",
                    queue.name(),
                    "type",
                    definition.type(),
                    "durable",
                    definition.durability() == Durability.DURABLE,
                    "auto_delete",
                    definition.lifetime() == Lifetime.AUTO_DELETE,
                    "exclusive",
                    definition.ownership() == Ownership.EXCLUSIVE);
        }
    }

    void pauseChanged(DeclaredQueue<?> queue) {
        put(queue);
        catalog.announce(queue.isPaused() ? "queue.paused" : "queue.resumed", "vhost", vhost, "name", queue.name());
    }

    private void put(DeclaredQueue<?> queue) {
        if (queue.isStored) {
            QueueDefinition definition = queue.definition();
            Fields fields =
                    Fields.NONE.with("lifetime", definition.lifetime()).with("arguments", definition.arguments());
            if (!definition.survivesRestart()) {
                fields = fields.with("durability", definition.durability()).with("ownership", definition.ownership());
            }
            fields = queue.isPaused() ? fields.with("paused", true) : fields;
            catalog.put(key(Kind.QUEUE, queue), queue.placement().addTo(fields, "id"));
        }
    }

    void deleted(DeclaredQueue<?> queue) {
        delete(Kind.QUEUE, queue);
        if (queue.isListed()) {
            catalog.announce("queue.deleted", "vhost", vhost, "name", queue.name());
        }
    }

    void readQueues(StoreReader reader, Consumer<StoredQueue> action) {
        Catalog.forEach(reader, key(Kind.QUEUE), (key, fields) -> {
            QueueDefinition queue = new QueueDefinition(
                    key.readText(),
                    durabilityIn(fields),
                    fields.constant("lifetime", Lifetime.values()),
                    fields.has("ownership") ? fields.constant("ownership", Ownership.values()) : Ownership.SHARED,
                    fields.table("arguments"));
            action.accept(new StoredQueue(queue, Placement.read(fields, "id"), fields.has("paused")));
        });
    }

    void created(Bindings.Binding<?> binding) {
        if (binding.isStored()) {
            catalog.put(key(binding.definition), Fields.NONE);
        }
        announce("binding.created", binding.definition);
    }

    void deleted(Bindings.Binding<?> binding) {
        if (binding.isStored()) {
            catalog.delete(key(binding.definition));
        }
        announce("binding.deleted", binding.definition);
    }

    private void announce(String event, BindingDefinition binding) {
        catalog.announce(
                event,
                "vhost",
                vhost,
                "source_name",
                binding.source(),
                "source_kind",
                "exchange",
                "destination_name",
                binding.destination(),
                "destination_kind",
                binding.target() == Target.QUEUE ? "queue" : "exchange",
                "routing_key",
                binding.key());
    }

    void readBindings(StoreReader reader, Consumer<BindingDefinition> action) {
        Catalog.forEach(reader, key(Kind.BINDING), (key, fields) -> action.accept(readBinding(key)));
    }

    /** From what follows the vhost in its key. */
    static BindingDefinition readBinding(ByteReader key) {
        return new BindingDefinition(
                key.readText(),
                key.readOctet() == 0 ? Target.QUEUE : Target.EXCHANGE,
                key.readText(),
                key.readShortString(),
                key.readTable());
    }

    private ByteWriter key(BindingDefinition binding) {
        return key(Kind.BINDING)
                .writeText(binding.source())
                .writeBit(binding.target() == Target.EXCHANGE)
                .writeText(binding.destination())
                .writeShortString(binding.key())
                .writeTable(binding.arguments());
    }

    void putPolicy(Policy policy) {
        catalog.put(
                key(policy),
                Fields.NONE
                        .with("pattern", policy.pattern().toString())
                        .with("scope", policy.scope())
                        .with("priority", policy.priority())
                        .with("definition", policy.definition()));
        catalog.announce(
                "policy.set",
                "vhost",
                vhost,
                "name",
                policy.name(),
                "pattern",
                policy.pattern(),
                "priority",
                policy.priority());
    }

    void deletePolicy(Policy policy) {
        catalog.delete(key(policy));
        catalog.announce("policy.cleared", "vhost", vhost, "name", policy.name());
    }

    void readPolicies(StoreReader reader, Consumer<Policy> action) {
        Catalog.forEach(reader, key(Kind.POLICY), (key, fields) -> {
            action.accept(new Policy(
                    key.readOctet() == 0 ? Policy.Kind.USER : Policy.Kind.OPERATOR,
                    key.readText(),
                    new NamePattern(fields.text("pattern")),
                    fields.constant("scope", Policy.Scope.values()),
                    fields.number("priority"),
                    fields.table("definition")));
        });
    }

    private ByteWriter key(Policy policy) {
        return key(Kind.POLICY).writeBit(policy.kind() == Policy.Kind.OPERATOR).writeText(policy.name());
    }

    private void delete(Kind kind, Destination<?> destination) {
        if (destination.isStored) {
            catalog.delete(key(kind, destination));
        }
    }

    private ByteWriter key(Kind kind, Destination<?> destination) {
        return key(kind).writeText(destination.name());
    }

    private ByteWriter key(Kind kind) {
        return kind.key().writeText(vhost);
    }
}
