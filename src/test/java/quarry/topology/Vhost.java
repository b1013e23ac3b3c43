package quarry.topology;

import static quarry.message.Messages.table;

import java.util.ArrayList;
import java.util.List;
import quarry.message.FieldTable;
import quarry.message.Messages;
import quarry.message.ShortString;
import quarry.routing.ExchangeTypes;
import quarry.store.MemoryStore;

/** A topology on a store in memory, whose queues are only names. */
final class Vhost implements Lifecycle<String> {
    private static final long SESSION = 1;

    final MemoryStore store;
    final Schema<String> schema;
    final List<String> reconfigured = new ArrayList<>();
    final List<String> erased = new ArrayList<>();
    private final Routing<String> routing;

    Vhost(MemoryStore store) {
        this.store = store;
        schema = new Schema<>(new Catalog(store::write, Catalog.Keeping.DURABLE), ExchangeTypes.BUILT_IN, this);
        schema.recover(store);
        apply(new Change.SetUp("/", null));
        routing = new Routing<>(directory());
    }

    Change.Effect apply(Change change) {
        return schema.apply(change, Origin.SINGLE_NODE);
    }

    Directory<String> directory() {
        return schema.vhost("/");
    }

    Vhost afterCrash() {
        store.reopen(store.syncedBatches());
        return new Vhost(store);
    }

    void exchange(String name, Durability durability, Lifetime lifetime, Object... arguments) {
        apply(new Change.DeclareExchange(
                "/",
                new ExchangeDefinition(
                        name,
                        ExchangeTypes.DIRECT,
                        durability,
                        lifetime,
                        ExchangeDefinition.Visibility.PUBLIC,
                        table(arguments))));
    }

    DeclaredQueue<String> queue(String name, Durability durability, Object... arguments) {
        apply(new Change.DeclareQueue(
                "/",
                new QueueDefinition(
                        name, durability, Lifetime.UNTIL_DELETED, QueueDefinition.Ownership.SHARED, table(arguments)),
                SESSION));
        return directory().findQueue(name);
    }

    /** Names that start with "q" are queues. */
    static BindingDefinition binding(String source, String destination, String key) {
        var target = destination.startsWith("q") ? BindingDefinition.Target.QUEUE : BindingDefinition.Target.EXCHANGE;
        return new BindingDefinition(source, target, destination, ShortString.of(key), FieldTable.EMPTY);
    }

    void bind(String source, String destination, String key) {
        apply(new Change.Bind("/", binding(source, destination, key), SESSION));
    }

    boolean has(String name) {
        return directory().findQueue(name) != null || directory().findExchange(ShortString.of(name)) != null;
    }

    List<String> route(String exchange, String key) {
        return routing.route(directory().namedExchange(exchange), Messages.withKey(key), List.of()).stream()
                .map(DeclaredQueue::handle)
                .toList();
    }

    @Override
    public String open(DeclaredQueue<String> queue) {
        return queue.definition().name();
    }

    @Override
    public void reconfigure(DeclaredQueue<String> queue) {
        reconfigured.add(queue.handle());
    }

    @Override
    public void erase(DeclaredQueue<String> queue) {
        erased.add(queue.handle());
    }
}
