package quarry.topology;

import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import quarry.message.ByteWriter;
import quarry.store.StoreReader;
import quarry.topology.BindingDefinition.Target;
import quarry.topology.Catalog.Kind;
import quarry.topology.ExchangeDefinition.Visibility;

/** How one vhost's durable definitions are stored. */
final class VhostRecords {
    private final Catalog catalog;
    private final String vhost;

    VhostRecords(Catalog catalog, String vhost) {
        this.catalog = catalog;
        this.vhost = vhost;
    }

    /** The id is that of a delayed exchange's queue, and zero for other exchanges. */
    void putExchange(ExchangeDefinition exchange, long delayQueueId) {
        catalog.put(
                key(Kind.EXCHANGE).writeText(exchange.name()),
                Fields.NONE
                        .with("type", exchange.type().toString())
                        .with("lifetime", exchange.lifetime())
                        .with("visibility", exchange.visibility())
                        .with("arguments", exchange.arguments())
                        .with("delay_queue_id", delayQueueId));
    }

    void deleteExchange(String name) {
        catalog.delete(key(Kind.EXCHANGE).writeText(name));
    }

    void readExchanges(StoreReader reader, ObjLongConsumer<ExchangeDefinition> action) {
        Catalog.forEach(reader, key(Kind.EXCHANGE), (key, fields) -> {
            ExchangeDefinition exchange = new ExchangeDefinition(
                    key.readText(),
                    ExchangeType.named(fields.text("type")),
                    Durability.DURABLE,
                    fields.constant("lifetime", Lifetime.values()),
                    fields.constant("visibility", Visibility.values()),
                    fields.table("arguments"));
            action.accept(exchange, fields.number("delay_queue_id"));
        });
    }

    void putQueue(QueueDefinition queue, long id) {
        catalog.put(
                key(Kind.QUEUE).writeText(queue.name()),
                Fields.NONE.with("id", id).with("lifetime", queue.lifetime()).with("arguments", queue.arguments()));
    }

    void deleteQueue(String name) {
        catalog.delete(key(Kind.QUEUE).writeText(name));
    }

    void readQueues(StoreReader reader, ObjLongConsumer<QueueDefinition> action) {
        Catalog.forEach(reader, key(Kind.QUEUE), (key, fields) -> {
            QueueDefinition queue = new QueueDefinition(
                    key.readText(),
                    Durability.DURABLE,
                    fields.constant("lifetime", Lifetime.values()),
                    QueueDefinition.Ownership.SHARED,
                    fields.table("arguments"));
            action.accept(queue, fields.number("id"));
        });
    }

    void putBinding(BindingDefinition binding) {
        catalog.put(key(binding), Fields.NONE);
    }

    void deleteBinding(BindingDefinition binding) {
        catalog.delete(key(binding));
    }

    void readBindings(StoreReader reader, Consumer<BindingDefinition> action) {
        Catalog.forEach(reader, key(Kind.BINDING), (key, fields) -> {
            action.accept(new BindingDefinition(
                    key.readText(),
                    key.readOctet() == 0 ? Target.QUEUE : Target.EXCHANGE,
                    key.readText(),
                    key.readShortString(),
                    key.readTable()));
        });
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
                key(policy.kind(), policy.name()),
                Fields.NONE
                        .with("pattern", policy.pattern().toString())
                        .with("scope", policy.scope())
                        .with("priority", policy.priority())
                        .with("definition", policy.definition()));
    }

    void deletePolicy(Policy.Kind kind, String name) {
        catalog.delete(key(kind, name));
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

    private ByteWriter key(Policy.Kind kind, String name) {
        return key(Kind.POLICY).writeBit(kind == Policy.Kind.OPERATOR).writeText(name);
    }

    private ByteWriter key(Kind kind) {
        return kind.key().writeText(vhost);
    }
}
